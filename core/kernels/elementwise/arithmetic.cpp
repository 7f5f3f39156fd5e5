#include <cmath>
#include <numeric>

#include "core/ir/operators/operand_checks.h"
#include "core/kernels/activation.h"
#include "core/kernels/elementwise/elementwise.h"
#include "core/kernels/gradients.h"
#include "core/kernels/integer_math.h"

namespace arenascope {
namespace {

template <typename Function>
ForwardKernel floatArithmetic(const Operands& operands, Function function) {
    requireFloat32(operands.input());
    return combineKernel<float>(
        operands, [function, range = floatRange(operands.options().activation)](float left, float right) {
            return range.clamp(function(left, right));
        });
}

template <typename Function>
ForwardKernel integerArithmetic(const Operands& operands, Function function) {
    const auto bounds = floatRange(operands.options().activation);
    const auto bound = [](float limit, std::int64_t unbounded) {
        return std::isinf(limit) ? unbounded : static_cast<std::int64_t>(limit);
    };
    const ActivationRange<std::int64_t> range{bound(bounds.low, INT64_MIN), bound(bounds.high, INT64_MAX)};
    return combineIntegers(
        operands, [=](std::int64_t left, std::int64_t right) { return range.clamp(function(left, right)); });
}

template <typename Function>
ForwardKernel quantizedArithmetic(const Operands& operands, const Function& function) {
    if (operands.input().type != operands.output().type) {
        return combineIntegers(operands, function);
    }
    return forNarrowType(operands.input().type,
                         [&]<typename T>(T /*tag*/) { return combineKernel<T>(operands, function); });
}

bool isFloatArithmetic(const Operands& operands) {
    return isFloating(operands.input().type);
}

ForwardKernel prepareSum(const Operands& operands) {
    const int sign = operands.op->code == OpCode::SUB ? -1 : 1;
    if (isFloatArithmetic(operands)) {
        return floatArithmetic(operands, [factor = static_cast<float>(sign)](float left, float right) {
            return left + factor * right;
        });
    }
    if (!holdsQuantized(operands.input())) {
        return integerArithmetic(operands, [sign](std::int64_t left, std::int64_t right) {
            return wrappedSum(left, wrappedProduct(sign, right));
        });
    }
    const CommonScale common(operands, operands.input().type == ElementType::Int16 ? 15 : 20);
    const Requantizer output = sumRequantizer(common, operands);
    return quantizedArithmetic(operands, [common, output, sign](std::int32_t left, std::int32_t right) {
        return output(wrappingAdd(common.left(left), sign * common.right(right)));
    });
}

ForwardKernel prepareProduct(const Operands& operands) {
    if (isFloatArithmetic(operands)) {
        return floatArithmetic(operands, std::multiplies<float>());
    }
    if (!holdsQuantized(operands.input())) {
        return integerArithmetic(operands, wrappedProduct);
    }
    const AffineMap first(operands.input(0));
    const AffineMap second(operands.input(1));
    const Requantizer output = productRequantizer(operands);
    return quantizedArithmetic(operands, [first, second, output](std::int32_t left, std::int32_t right) {
        return output(wrappingMultiply(left - first.zeroPoint, right - second.zeroPoint));
    });
}

ForwardKernel prepareQuotient(const Operands& operands) {
    if (isFloatArithmetic(operands)) {
        return floatArithmetic(operands, std::divides<float>());
    }
    if (!holdsQuantized(operands.input())) {
        return integerArithmetic(operands, truncatedQuotient);
    }
    return combineReals(operands,
                        [range = floatRange(operands.options().activation)](double left, double right) {
                            return range.clamp(static_cast<float>(left / right));
                        });
}

/// Works through each row a piece at a time. A piece of the output's gradient is copied before either input's
/// is written, because one of them may lie in the same bytes.
class ArithmeticGradient {
public:
    explicit ArithmeticGradient(const Operands& operands)
        : code_(operands.op->code),
          activation_(operands.options().activation),
          nest_(binaryNest(operands)),
          outputElements_(operands.output().elements()) {
        requireFloat32(operands.output());
    }

    void operator()(const BackwardCall& call) const {
        std::array<GradientTarget, 2> targets{call.inputGradients[0], call.inputGradients[1]};
        for (GradientTarget& target : targets) {
            if (std::ssize(target.values) != outputElements_) {
                startSum(target);
                target.add = true;
            }
        }
        const Loop& row = nest_.row();
        nest_.forEachRow([&](const Positions& start) {
            for (std::int64_t done = 0; done < row.count; done += pieceLength) {
                const Positions at{start[0] + done * row.steps[0], start[1] + done * row.steps[1],
                                   start[2] + done};
                passPiece(call, targets, at, std::min(pieceLength, row.count - done));
            }
        });
    }

private:
    static constexpr std::int64_t pieceLength = 256;

    void passPiece(const BackwardCall& call, const std::array<GradientTarget, 2>& targets,
                   const Positions& at, std::int64_t count) const {
        std::array<float, pieceLength> incoming;
        std::copy_n(&call.outputGradient[at[2]], count, incoming.begin());
        if (activation_ != Activation::None) {
            const auto range = floatRange(activation_);
            const float* output = &viewAs<float>(call.output)[at[2]];
            for (std::int64_t index = 0; index < count; ++index) {
                incoming[index] = range.passes(output[index]) ? incoming[index] : 0;
            }
        }
        for (const std::size_t slot : {0U, 1U}) {
            if (targets[slot].values.empty()) {
                continue;
            }
            std::array<float, pieceLength> piece;
            std::copy_n(incoming.begin(), count, piece.begin());
            applyDerivative(call, slot, at, std::span(piece).first(count));
            if (nest_.row().steps[slot] == 0) {
                const float sum = std::reduce(piece.begin(), piece.begin() + count);
                storeGradient(targets[slot], at[slot], 1, [sum](std::int64_t) { return sum; });
            } else {
                storeGradient(targets[slot], at[slot], count,
                              [&piece](std::int64_t index) { return piece[index]; });
            }
        }
    }

    void applyDerivative(const BackwardCall& call, std::size_t slot, const Positions& at,
                         std::span<float> piece) const {
        const auto update = [&](ConstData data, std::size_t operand, auto function) {
            const Loop row{std::ssize(piece), {1, nest_.row().steps[operand]}};
            combineRow(piece.data(), &viewAs<float>(data)[at[operand]], piece.data(), row, function);
        };
        if (code_ == OpCode::MUL) {
            update(call.inputs[1 - slot], 1 - slot, std::multiplies<float>());
        } else if (code_ == OpCode::DIV) {
            update(call.inputs[1], 1, std::divides<float>());
            if (slot == 1) {
                update(call.output, 2, std::multiplies<float>());
            }
        }
        if (slot == 1 && (code_ == OpCode::SUB || code_ == OpCode::DIV)) {
            mapRow(piece.data(), piece.data(), std::ssize(piece), std::negate<float>());
        }
    }

    OpCode code_;
    Activation activation_;
    LoopNest nest_;
    std::int64_t outputElements_;
};

BackwardKernel prepareArithmeticGradient(const Operands& operands) {
    return {ArithmeticGradient(operands)};
}

}  // namespace

KernelRows arithmeticKernels() {
    constexpr std::string_view types = "float32, int8, uint8, int16, int32, int64";
    return {
        {OpCode::ADD, {prepareSum, prepareArithmeticGradient, types}},
        {OpCode::SUB, {prepareSum, prepareArithmeticGradient, types}},
        {OpCode::MUL, {prepareProduct, prepareArithmeticGradient, types}},
        {OpCode::DIV, {prepareQuotient, prepareArithmeticGradient, types}},
    };
}

}  // namespace arenascope
