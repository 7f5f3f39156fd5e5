#include "core/kernels/recurrent/recurrent_operands.h"

#include <numeric>

#include "core/ir/operators/operand_checks.h"
#include "core/kernels/element_access.h"

namespace arenascope {

FloatInputs::FloatInputs(const Operands& operands) : dequantized_(operands.inputs.size()) {
    requireFloat32(operands.input());
    // An input without features could ask for any number of time steps.
    require(operands.input().shape.back() > 0, "no kernel for an empty input");
    for (std::size_t slot = 1; slot < dequantized_.size(); ++slot) {
        if (!operands.hasInput(slot) || operands.input(slot).type == ElementType::Float32) {
            continue;
        }
        const Tensor& tensor = operands.input(slot);
        require(tensor.isConstant(), "input {} must be float32 or a constant", slot);
        requireScale(tensor, fmt::format("input {}", slot));
        const ElementAccess access(tensor);
        dequantized_[slot].resize(tensor.elements());
        for (std::int64_t index = 0; index < std::ssize(dequantized_[slot]); ++index) {
            dequantized_[slot][index] = static_cast<float>(access.real(tensor.data, index));
        }
    }
}

std::span<const float> FloatInputs::at(const ForwardCall& call, std::size_t slot) const {
    if (slot >= dequantized_.size()) {
        return {};
    }
    return dequantized_[slot].empty() ? viewAs<float>(call.inputs[slot]) : dequantized_[slot];
}

Bytes FloatInputs::packed() const {
    Bytes total;
    for (const std::vector<float>& values : dequantized_) {
        total += Bytes(values.size() * sizeof(float));
    }
    return total;
}

void requireState(const Operands& operands, std::size_t slot, std::initializer_list<ElementType> types) {
    require(operands.input(slot).variable, "input {} holds the state, but is not a variable tensor", slot);
    requireType(operands.input(slot), "the state", types);
    requireScale(operands.input(slot), "the state");
}

float dotProduct(std::span<const float> left, std::span<const float> right) {
    // Separate sums, since the compiler may not reorder one sum into vectors.
    std::array<float, 8> lanes{};
    const std::size_t whole = left.size() - left.size() % lanes.size();
    for (std::size_t first = 0; first < whole; first += lanes.size()) {
        for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
            lanes[lane] += left[first + lane] * right[first + lane];
        }
    }
    return std::inner_product(left.begin() + whole, left.end(), right.begin() + whole,
                              std::reduce(lanes.begin(), lanes.end()));
}

void startFromBias(std::span<float> sums, std::span<const float> bias) {
    for (std::size_t index = 0; index < sums.size(); ++index) {
        sums[index] = bias.empty() ? 0 : bias[index];
    }
}

void addMatrixProduct(std::span<float> sums, std::span<const float> matrix, std::span<const float> vector) {
    for (std::int64_t row = 0; row < std::ssize(sums); ++row) {
        sums[row] += dotProduct(rowOf(matrix, row, std::ssize(vector)), vector);
    }
}

}  // namespace arenascope
