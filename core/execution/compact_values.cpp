#include "core/execution/compact_values.h"

#include <algorithm>

#include "core/base/error.h"

namespace arenascope {

void packMask(std::span<const float> values, ActivationRange<float> range, MutableData mask) {
    for (std::size_t byte = 0; byte < mask.size(); ++byte) {
        unsigned bits = 0;
        for (std::size_t at = byte * 8; at < std::min(byte * 8 + 8, values.size()); ++at) {
            bits |= static_cast<unsigned>(range.passes(values[at])) << at % 8;
        }
        mask[byte] = static_cast<std::byte>(bits);
    }
}

void unpackMask(ConstData mask, ActivationRange<float> range, std::span<float> values) {
    const std::array<float, 2> standIns{range.low, 0.5F};  // Every ReLU lets a half through.
    for (std::size_t at = 0; at < values.size(); ++at) {
        values[at] = standIns[std::to_integer<unsigned>(mask[at / 8]) >> at % 8 & 1U];
    }
}

void narrowPositions(std::span<const std::int32_t> wide, MutableData narrow) {
    std::ranges::transform(wide, narrow.begin(),
                           [](std::int32_t position) { return static_cast<std::byte>(position); });
}

void widenPositions(ConstData narrow, std::span<std::int32_t> wide) {
    std::ranges::transform(narrow, wide.begin(),
                           [](std::byte position) { return std::to_integer<std::int32_t>(position); });
}

ActivationRange<float> maskedRangeOf(const Operator& op) {
    const std::optional<ActivationRange<float>> range = clippingOf(op);
    require(range.has_value(), "it has a mask, but no ReLU");
    return *range;
}

bool keepsNarrowPositions(const Schedule& schedule, const Step& step) {
    const BufferId argmax = step.bufferAt(Port::Argmax);
    return argmax.valid() &&
           schedule.buffers[argmax].size.value == schedule.model->graphs[step.graph]
                                                      .tensors[schedule.operatorOf(step)->outputs.at(0)]
                                                      .elements();
}

}  // namespace arenascope
