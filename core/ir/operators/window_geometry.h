#pragma once

#include <algorithm>

#include "core/ir/operands.h"
#include "core/ir/operator_rules.h"

namespace arenascope {

/// How a window slides along one dimension.
struct WindowAxis {
    std::int64_t input = 1;
    std::int64_t output = 1;
    std::int64_t filter = 1;
    std::int64_t stride = 1;
    std::int64_t dilation = 1;
    std::int64_t padding = 0;  ///< Before the first input position.

    /// The taps from `first` up to, but without, `past`.
    struct Taps {
        std::int64_t first;
        std::int64_t past;
    };

    /// The input positions that one window spans.
    [[nodiscard]] constexpr std::int64_t span() const { return (filter - 1) * dilation + 1; }

    /// How far the last window reaches beyond an unpadded input; negative if it ends before the input does.
    [[nodiscard]] constexpr std::int64_t overhang() const { return (output - 1) * stride + span() - input; }

    /// The padding that puts half of the overhang before the input, as SAME does.
    [[nodiscard]] constexpr std::int64_t paddingBefore() const {
        return std::max<std::int64_t>(overhang(), 0) / 2;
    }

    /// The input position under tap 0 for an output position; negative in the padding.
    [[nodiscard]] constexpr std::int64_t start(std::int64_t position) const {
        return position * stride - padding;
    }

    /// The taps that fall inside the input.
    [[nodiscard]] constexpr Taps taps(std::int64_t position) const {
        const auto tapsBefore = [&](std::int64_t limit) {
            return std::clamp<std::int64_t>((limit - start(position) + dilation - 1) / dilation, 0, filter);
        };
        return {tapsBefore(0), tapsBefore(input)};
    }
};

/// Fails on a filter, stride or dilation below 1, and on a window that no output position can hold.
WindowAxis slideWindow(std::int32_t input, std::int32_t filter, std::int32_t stride, std::int32_t dilation,
                       Padding padding);

constexpr RowReach reachAlong(const WindowAxis& axis) {
    return {RowReach::Windowed, static_cast<std::int32_t>(axis.stride),
            static_cast<std::int32_t>(axis.span()), static_cast<std::int32_t>(axis.padding)};
}

/// A window over [batches, rows, columns, channels].
struct WindowGeometry {
    std::int64_t batches = 1;
    WindowAxis rows;
    WindowAxis columns;
    std::int64_t inputChannels = 1;
    std::int64_t outputChannels = 1;

    [[nodiscard]] Shape outputShape() const;
};

/// For CONV_2D, DEPTHWISE_CONV_2D and the pools, from the inputs and options alone. For TRANSPOSE_CONV it is
/// the geometry of the convolution that it transposes: `input` describes the operator's output, and the
/// other way round.
WindowGeometry windowGeometry(const Operands& operands);

}  // namespace arenascope
