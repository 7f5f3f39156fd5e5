#include "core/kernels/elementwise/float_curves.h"

#include <numbers>
#include <unsupported/Eigen/SpecialFunctions>

#include "core/kernels/elementwise/elementwise.h"

namespace arenascope {
namespace {

using FloatPiece = Eigen::Array<float, 64, 1>;

/// Eigen rounds differently at the edges of an array, and results must not depend on the plan. So it always
/// gets a whole piece of its own.
template <typename Curve>
ForwardKernel piecewiseKernel(const Curve& curve) {
    return {[curve](const ForwardCall& call) {
        const std::span<const float> input = viewAs<float>(call.inputs[0]);
        FloatPiece values = FloatPiece::Zero();
        for (std::size_t first = 0; first < input.size(); first += values.size()) {
            const std::size_t count = std::min<std::size_t>(values.size(), input.size() - first);
            std::copy_n(&input[first], count, values.data());
            const FloatPiece results = curve(values);
            std::copy_n(results.data(), count, &viewAs<float>(call.outputs[0])[first]);
        }
    }};
}

FloatPiece exactGeluOf(const FloatPiece& x) {
    return x * (1 + (x * (1 / std::numbers::sqrt2_v<float>)).erf()) * 0.5F;
}

FloatPiece approximateGeluOf(const FloatPiece& x) {
    constexpr float rootOfTwoOverPi = std::numbers::sqrt2_v<float> * std::numbers::inv_sqrtpi_v<float>;
    return x * (1 + (rootOfTwoOverPi * (x + 0.044715F * x.cube())).tanh()) * 0.5F;
}

}  // namespace

std::optional<ForwardKernel> floatCurveKernel(const Operator& op) {
    switch (op.code) {
        case OpCode::ELU:
            return piecewiseKernel(
                [](const FloatPiece& x) -> FloatPiece { return x.max(0.0F) + (x.min(0.0F).exp() - 1); });
        case OpCode::GELU: return piecewiseKernel(op.options.approximate ? &approximateGeluOf : &exactGeluOf);
        case OpCode::LOGISTIC:
            return piecewiseKernel(
                [](const FloatPiece& x) -> FloatPiece { return (1 + (-x).exp()).inverse(); });
        case OpCode::TANH: return piecewiseKernel([](const FloatPiece& x) -> FloatPiece { return x.tanh(); });
        case OpCode::RSQRT: return mapKernel<float, float>([](float x) { return 1 / std::sqrt(x); });
        case OpCode::SQRT: return mapKernel<float, float>([](float x) { return std::sqrt(x); });
        default: return std::nullopt;
    }
}

}  // namespace arenascope
