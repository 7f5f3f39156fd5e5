#pragma once

#include <map>
#include <optional>

#include "core/base/names.h"
#include "core/ir/operator.h"

namespace arenascope {

enum class Loss : std::int8_t { MeanSquaredError, CrossEntropy };
constexpr auto namesOf(Loss /*tag*/) {
    return Names{"mse", "cross-entropy"};
}

enum class Optimizer : std::int8_t { Sgd, Adam };
constexpr auto namesOf(Optimizer /*tag*/) {
    return Names{"sgd", "adam"};
}

/// `Upper` and `Lower` are the first and the last floor(rows / 2) rows of the weights, with the whole bias.
enum class TrainedPart : std::int8_t { All, Bias, Upper, Lower };
constexpr auto namesOf(TrainedPart /*tag*/) {
    return Names{"all", "bias", "upper", "lower"};
}

using TrainableOps = std::map<OperatorIndex, TrainedPart>;

/// The arithmetic of a training step, as a runtime does it. The defaults are Keras's.
struct TrainingFormulas {
    Loss loss = Loss::MeanSquaredError;
    bool fromLogits = false;         ///< Cross-entropy applies softmax itself.
    float probabilityFloor = 1e-7F;  ///< Keeps cross-entropy's logarithm finite.
    bool floorIsAdded = false;       ///< p + floor, and not max(p, floor).
    float lossScale = 1;             ///< Turns the sum of the samples' losses into the reported loss.
    float gradientScale = 1;         ///< Multiplies each sample's loss gradient.
    Optimizer optimizer = Optimizer::Sgd;
    float updateScale = 1;           ///< Multiplies a weight's gradient before the optimizer sees it.
    bool epsilonInsideRoot = false;  ///< Adam divides by sqrt(corrected v + epsilon).
    float defaultBeta2 = 0.999F;
    bool readsAdamFromMetadata = true;  ///< The betas and the epsilon in a model's training metadata count.
};

/// The user's choices, which change no plan.
struct Hyperparameters {
    float learningRate = 0.001F;
    float beta1 = 0.9F;
    std::optional<float> beta2;  ///< Absent: TrainingFormulas::defaultBeta2.
    float epsilon = 1e-7F;
};

}  // namespace arenascope
