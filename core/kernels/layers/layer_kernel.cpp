#include "core/kernels/layers/layer_kernel.h"

#include "core/kernels/activation.h"
#include "core/kernels/gradients.h"

namespace arenascope {

void clearUnlessAdded(const BackwardCall& call) {
    std::ranges::for_each(call.inputGradients, startSum);
}

std::span<float> wantedGradient(const BackwardCall& call, std::size_t slot) {
    return slot < call.inputGradients.size() ? call.inputGradients[slot].values : std::span<float>();
}

void gradientsBeforeActivation(Activation activation, const BackwardCall& call, std::int64_t first,
                               std::span<float> gradients) {
    const std::span<const float> given = call.outputGradient.subspan(first, gradients.size());
    const ActivationRange<float> range = floatRange(activation);
    if (range.low == floatRange(Activation::None).low) {
        std::copy(given.begin(), given.end(), gradients.begin());
        return;
    }
    // Two selections in turn vectorise, where the short circuit of ActivationRange::passes would not.
    std::transform(given.begin(), given.end(), &viewAs<float>(call.output)[first], gradients.begin(),
                   [range](float gradient, float output) {
                       const float aboveLow = output > range.low ? gradient : 0;
                       return output < range.high ? aboveLow : 0;
                   });
}

}  // namespace arenascope
