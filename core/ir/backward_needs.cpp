#include "core/ir/backward_needs.h"

#include <numeric>

namespace arenascope {

bool hasBackwardKernel(OpCode code) {
    const OperatorRule* rule = ruleFor(code);
    return rule != nullptr && rule->backwardNeeds != nullptr;
}

BackwardNeeds needsOfKernel(const Operands& operands, const std::vector<std::size_t>& gradients) {
    if (!hasBackwardKernel(operands.op->code)) {
        BackwardNeeds all{std::vector<std::size_t>(operands.inputs.size()), true};
        std::iota(all.inputs.begin(), all.inputs.end(), 0);
        return all;
    }
    std::vector<bool> wanted(operands.inputs.size());
    for (const std::size_t slot : gradients) {
        wanted[slot] = true;
    }
    return ruleFor(operands.op->code)->backwardNeeds(operands, wanted);
}

std::optional<BackwardNeeds> needsOfType(const Operator& op) {
    const bool fused = op.options.activation != Activation::None;
    switch (op.code) {
        case OpCode::CONV_2D:
        case OpCode::DEPTHWISE_CONV_2D:
        case OpCode::FULLY_CONNECTED:
        case OpCode::ADD:
        case OpCode::SUB:
        case OpCode::MUL:
        case OpCode::DIV: return BackwardNeeds{{0, 1}, fused};
        case OpCode::MAX_POOL_2D:
        case OpCode::AVERAGE_POOL_2D: return BackwardNeeds{{}, fused};
        case OpCode::RELU:
        case OpCode::RELU6:
        case OpCode::SOFTMAX: return BackwardNeeds{{}, true};
        case OpCode::MEAN:
        case OpCode::PAD:
        case OpCode::RESHAPE: return BackwardNeeds{};
        default: return std::nullopt;
    }
}

}  // namespace arenascope
