#include "core/ir/operators/operand_checks.h"

#include <algorithm>
#include <cmath>

namespace arenascope {

bool isNarrowInteger(ElementType type) {
    return type == ElementType::Int8 || type == ElementType::UInt8 || type == ElementType::Int16;
}

void requireCounts(const Operands& operands, std::size_t leastInputs, std::size_t mostInputs,
                   std::size_t outputs) {
    const std::size_t inputs = operands.inputs.size();
    if (inputs < leastInputs || inputs > mostInputs) {
        const std::string_view bound = inputs < leastInputs ? "at least " : "at most ";
        fail("it has {}, but takes {}{}", counted(inputs, "input"), leastInputs == mostInputs ? "" : bound,
             std::clamp(inputs, leastInputs, mostInputs));
    }
    if (outputs != anyCount && operands.outputs.size() != outputs) {
        fail("it has {}, but makes {}", counted(operands.outputs.size(), "output"), outputs);
    }
    for (std::size_t slot = 0; slot < (mostInputs == anyCount ? inputs : leastInputs); ++slot) {
        require(operands.hasInput(slot), "input {} is missing", slot);
    }
    for (std::size_t slot = 0; slot < operands.outputs.size(); ++slot) {
        require(operands.outputs[slot] != nullptr, "output {} is missing", slot);
    }
}

void requireType(const Tensor& tensor, std::string_view role, std::initializer_list<ElementType> allowed) {
    if (std::ranges::find(allowed, tensor.type) != allowed.end()) {
        return;
    }
    std::string names;
    for (const ElementType type : allowed) {
        names += fmt::format("{}{}", names.empty() ? "" : " or ", typeName(type));
    }
    fail("{} must be {}, but is {}", role, names, typeName(tensor.type));
}

void requireIndexType(const Tensor& tensor, std::string_view role) {
    requireType(tensor, role, {ElementType::Int32, ElementType::Int64});
}

void requireRank(const Tensor& tensor, std::string_view role, std::int32_t rank) {
    if (tensor.rank() != rank) {
        fail("{} must have {}, but is {}", role, counted(rank, "dimension"), tensor.description());
    }
}

void requireShape(const Tensor& tensor, std::string_view role, const Shape& shape) {
    if (tensor.shape != shape) {
        fail("{} must have the shape {}, but is {}", role, shapeText(shape), tensor.description());
    }
}

void requireElements(const Tensor& tensor, std::string_view role, std::int64_t count) {
    if (tensor.elements() != count) {
        fail("{} must have {}, but is {}", role, counted(count, "element"), tensor.description());
    }
}

void requireOneInputType(const Operands& operands, std::size_t first, std::size_t last) {
    const ElementType type = operands.input(first).type;
    for (std::size_t slot = first + 1; slot <= last; ++slot) {
        const ElementType other = operands.input(slot).type;
        require(other == type, "input {} is {}, but input {} is {}", first, typeName(type), slot,
                typeName(other));
    }
}

void requireTypeKept(const Operands& operands, std::size_t slot) {
    const ElementType type = operands.input(slot).type;
    for (std::size_t output = 0; output < operands.outputs.size(); ++output) {
        const ElementType made = operands.output(output).type;
        require(made == type, "input {} is {}, but output {} is {}", slot, typeName(type), output,
                typeName(made));
    }
}

void requireScale(const Tensor& tensor, std::string_view role) {
    if (isFloating(tensor.type) || tensor.encoded || blockBytesOf(tensor.type) > 0) {
        return;
    }
    const Quantization& quantization = tensor.quantization;
    require(quantization.present(), "{} is {}, but has no quantisation scale", role, typeName(tensor.type));
    require(
        quantization.zeroPoints.size() == quantization.scales.size() || quantization.zeroPoints.size() == 1,
        "{} has {} quantisation scales, but {} zero points", role, quantization.scales.size(),
        quantization.zeroPoints.size());
    for (const float scale : quantization.scales) {
        // Converters give a scale of zero to weights that are all zero.
        require(std::isfinite(scale) && (scale > 0 || (scale == 0 && tensor.isConstant())),
                "{} has the quantisation scale {}", role, scale);
    }
}

void requireScalesOnAllOrNone(const Operands& operands, std::size_t last) {
    std::vector<const Tensor*> tensors(operands.inputs.begin(), operands.inputs.begin() + last + 1);
    tensors.push_back(&operands.output());
    const auto isScaled = [](const Tensor* tensor) {
        return isNarrowInteger(tensor->type) && tensor->quantization.present();
    };
    if (std::ranges::none_of(tensors, isScaled)) {
        return;
    }
    for (std::size_t slot = 0; slot < tensors.size(); ++slot) {
        if (isNarrowInteger(tensors[slot]->type)) {
            requireScale(*tensors[slot], slot <= last ? fmt::format("input {}", slot) : "the output");
        }
    }
}

void requireKnownActivation(const Operands& operands) {
    const Activation activation = operands.options().activation;
    require(activation >= Activation::None && activation <= Activation::SignBit,
            "the fused activation has the unknown code {}", static_cast<int>(activation));
}

}  // namespace arenascope
