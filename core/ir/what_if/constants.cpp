#include "core/ir/what_if/constants.h"

#include "core/base/error.h"
#include "core/ir/array.h"

namespace arenascope::what_if {

Constants::Constants(Model& model, GraphIndex graph)
    : model_(model), graph_(model.graphs[graph]), uses_(graph_.tensors.size()) {
    for (const Operator& op : graph_.operators) {
        for (const TensorIndex input : op.inputs) {
            if (input.valid()) {
                ++uses_[input];
            }
        }
    }
}

void Constants::reshape(Operator& op, std::size_t slot, const Shape& shape) {
    if (slot >= op.inputs.size() || !op.inputs[slot].valid() ||
        graph_.tensors[op.inputs[slot]].shape == shape) {
        return;
    }
    Tensor tensor = graph_.tensors[op.inputs[slot]];
    if (Quantization& scales = tensor.quantization; scales.scales.size() > 1) {
        const std::size_t axis = shape.size() == 1 ? 0 : static_cast<std::size_t>(scales.axis);
        require(axis < shape.size(), "the scales of input {} run along no dimension of it", slot);
        scales.scales.resize(static_cast<std::size_t>(shape[axis]), scales.scales.front());
        scales.zeroPoints.resize(scales.scales.size());
    }
    tensor.shape = shape;
    if (tensor.isConstant()) {
        forgetValues(tensor);
        replace(op, slot, std::move(tensor));
        return;
    }
    // Weights that are stored in a narrower type, and widened by an operator of their own.
    for (Operator& maker : graph_.operators) {
        if (maker.code == OpCode::DEQUANTIZE && maker.outputs.front() == op.inputs[slot] &&
            graph_.tensors[maker.inputs.front()].isConstant()) {
            graph_.tensors[op.inputs[slot]] = std::move(tensor);
            return reshape(maker, 0, shape);
        }
    }
    fail("input {} is computed, so its shape cannot be chosen", slot);
}

void Constants::retype(Operator& op, std::size_t slot, ElementType type, const Quantization& quantization) {
    Tensor tensor = graph_.tensors[op.inputs[slot]];
    if (tensor.type != type || tensor.quantization != quantization) {
        forgetValues(tensor);
        tensor.type = type;
        tensor.quantization = quantization;
        replace(op, slot, std::move(tensor));
    }
}

void Constants::setValues(Operator& op, std::size_t slot, const Shape& values) {
    Tensor tensor = graph_.tensors[op.inputs[slot]];
    const std::vector<double> numbers(values.begin(), values.end());
    const Array array = arrayOf(tensor.type, tensor.shape, numbers);
    tensor.data = model_.changedSizes.emplace_back(copyToSharedData(array.data)).bytes;
    replace(op, slot, std::move(tensor));
}

void Constants::replace(Operator& op, std::size_t slot, Tensor tensor) {
    TensorIndex& input = op.inputs[slot];
    if (uses_[input] > 1) {
        --uses_[input];
        input = graph_.tensors.add(std::move(tensor));
        uses_.add(1);
    } else {
        graph_.tensors[input] = std::move(tensor);
    }
}

void forgetValues(Tensor& tensor) {
    tensor.data = {};
    tensor.lookupTable.reset();
    tensor.signature.clear();
    tensor.encoded = false;
    tensor.external = tensor.hasDataVector = true;
}

}  // namespace arenascope::what_if
