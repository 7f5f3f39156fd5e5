#include "core/kernels/optimizer.h"

#include <Eigen/Core>
#include <cmath>

namespace arenascope {

void updateWeights(const TrainingFormulas& formulas, const Hyperparameters& settings,
                   const UpdateCall& call) {
    const auto length = std::ssize(call.weights);
    Eigen::Map<Eigen::ArrayXf> weights(call.weights.data(), length);
    const auto gradient =
        Eigen::Map<const Eigen::ArrayXf>(call.gradient.data(), length) * formulas.updateScale;
    if (formulas.optimizer == Optimizer::Sgd) {
        weights -= settings.learningRate * gradient;
        return;
    }
    const float beta1 = settings.beta1;
    const float beta2 = settings.beta2.value_or(formulas.defaultBeta2);
    Eigen::Map<Eigen::ArrayXf> m(call.firstMoment.data(), length);
    Eigen::Map<Eigen::ArrayXf> v(call.secondMoment.data(), length);
    m = beta1 * m + (1 - beta1) * gradient;
    v = beta2 * v + (1 - beta2) * gradient.square();
    const auto correction1 = static_cast<float>(1 - std::pow(beta1, call.number));
    const auto correction2 = static_cast<float>(1 - std::pow(beta2, call.number));
    const float rate = settings.learningRate / correction1;
    if (formulas.epsilonInsideRoot) {
        weights -= rate * m / (v / correction2 + settings.epsilon).sqrt();
    } else {
        weights -= rate * std::sqrt(correction2) * m / (v.sqrt() + settings.epsilon);
    }
}

}  // namespace arenascope
