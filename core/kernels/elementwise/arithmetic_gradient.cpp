#include "core/kernels/elementwise/arithmetic_gradient.h"

#include <array>
#include <cmath>
#include <numeric>

#include "core/kernels/activation.h"
#include "core/kernels/element_access.h"
#include "core/kernels/elementwise/elementwise.h"
#include "core/kernels/gradients.h"

namespace arenascope {
namespace {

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
        if (code_ == OpCode::POW || code_ == OpCode::SQUARED_DIFFERENCE) {
            for (std::int64_t index = 0; index < std::ssize(piece); ++index) {
                piece[index] *=
                    slopeOfPower(slot, viewAs<float>(call.inputs[0])[at[0] + index * nest_.row().steps[0]],
                                 viewAs<float>(call.inputs[1])[at[1] + index * nest_.row().steps[1]]);
            }
        } else if (code_ == OpCode::MUL) {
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

    [[nodiscard]] float slopeOfPower(std::size_t slot, float left, float right) const {
        if (code_ == OpCode::SQUARED_DIFFERENCE) {
            return 2 * (slot == 0 ? left - right : right - left);
        }
        return slot == 0  ? right * std::pow(left, right - 1)
               : left > 0 ? std::pow(left, right) * std::log(left)
                          : 0;
    }

    OpCode code_;
    Activation activation_;
    LoopNest nest_;
    std::int64_t outputElements_;
};

}  // namespace

BackwardKernel prepareArithmeticGradient(const Operands& operands) {
    return {ArithmeticGradient(operands)};
}

}  // namespace arenascope
