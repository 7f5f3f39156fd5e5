#include "core/kernels/loss.h"

#include <algorithm>
#include <cmath>

namespace arenascope {
namespace {

/// One prediction's share of its sample's loss, and the slope of that.
struct LossTerm {
    double value;
    float slope;
};

/// Sums `term` over `count` predictions from `first` on, and writes their gradients.
template <typename Term>
double sumLossTerms(const LossCall& call, std::int64_t first, std::int64_t count, float gradientScale,
                    const Term& term) {
    double sum = 0;
    for (std::int64_t index = first; index < first + count; ++index) {
        const LossTerm one = term(call.prediction[index], call.target[index]);
        sum += one.value;
        if (!call.gradient.empty()) {
            call.gradient[index] = one.slope * gradientScale;
        }
    }
    return sum;
}

double logSumOfExponentials(std::span<const float> logits) {
    const double largest = std::ranges::max(logits);
    double sum = 0;
    for (const float logit : logits) {
        sum += std::exp(logit - largest);
    }
    return largest + std::log(sum);
}

double sampleLoss(const TrainingFormulas& formulas, const LossCall& call, std::int64_t first,
                  std::int64_t count) {
    const float scale = formulas.gradientScale;
    if (formulas.loss == Loss::MeanSquaredError) {
        return sumLossTerms(call, first, count, scale, [size = static_cast<float>(count)](float p, float y) {
            return LossTerm{double{p - y} * (p - y) / size, 2 * (p - y) / size};
        });
    }
    if (!formulas.fromLogits) {
        return sumLossTerms(call, first, count, scale, [&](float p, float y) {
            const float floor = formulas.probabilityFloor;
            const float positive = formulas.floorIsAdded ? p + floor : std::max(p, floor);
            return LossTerm{-y * std::log(double{positive}), -y / positive};
        });
    }
    double sum = 0;
    for (std::int64_t row = first; row < first + count; row += call.classes) {
        const double logSum = logSumOfExponentials(call.prediction.subspan(row, call.classes));
        sum += sumLossTerms(call, row, call.classes, scale, [logSum](float logit, float y) {
            return LossTerm{y * (logSum - logit), static_cast<float>(std::exp(logit - logSum)) - y};
        });
    }
    return sum;
}

}  // namespace

double computeLoss(const TrainingFormulas& formulas, const LossCall& call) {
    double sum = 0;
    for (std::int64_t sample = 0; sample < call.samples; ++sample) {
        const std::int64_t count = std::ssize(call.prediction) / call.samples;
        const double loss = sampleLoss(formulas, call, sample * count, count);
        if (!call.sampleLosses.empty()) {
            call.sampleLosses[sample] = static_cast<float>(loss);
        }
        sum += loss;
    }
    return sum;
}

}  // namespace arenascope
