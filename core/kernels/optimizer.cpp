#include "core/kernels/optimizer.h"

#include <cmath>

// Plain loops, which the compiler vectorises: Eigen's square root depends on the address of its operand, and
// trained weights must not depend on the plan.

namespace arenascope {
namespace {

void descend(const UpdateCall& call, float rate) {
    float* weights = call.weights.data();
    const float* gradients = call.gradient.data();
    for (std::size_t index = 0; index < call.weights.size(); ++index) {
        weights[index] -= rate * gradients[index];
    }
}

void adam(const TrainingFormulas& formulas, const Hyperparameters& settings, const UpdateCall& call) {
    const float beta1 = settings.beta1;
    const float beta2 = settings.beta2.value_or(formulas.defaultBeta2);
    const double correction1 = 1 - std::pow(beta1, call.number);
    const double correction2 = 1 - std::pow(beta2, call.number);
    const auto rate = static_cast<float>(settings.learningRate * std::sqrt(correction2) / correction1);
    const float insideRoot =
        formulas.epsilonInsideRoot ? static_cast<float>(settings.epsilon * correction2) : 0;
    const float outsideRoot = formulas.epsilonInsideRoot ? 0 : settings.epsilon;
    const float scale = formulas.updateScale;
    float* weights = call.weights.data();
    float* m = call.firstMoment.data();
    float* v = call.secondMoment.data();
    const float* gradients = call.gradient.data();
    for (std::size_t index = 0; index < call.weights.size(); ++index) {
        const float gradient = gradients[index] * scale;
        const float mean = beta1 * m[index] + (1 - beta1) * gradient;
        const float meanSquare = beta2 * v[index] + (1 - beta2) * gradient * gradient;
        m[index] = mean;
        v[index] = meanSquare;
        weights[index] -= rate * mean / (std::sqrt(meanSquare + insideRoot) + outsideRoot);
    }
}

}  // namespace

void updateWeights(const TrainingFormulas& formulas, const Hyperparameters& settings,
                   const UpdateCall& call) {
    if (formulas.optimizer == Optimizer::Sgd) {
        descend(call, settings.learningRate * formulas.updateScale);
    } else {
        adam(formulas, settings, call);
    }
}

}  // namespace arenascope
