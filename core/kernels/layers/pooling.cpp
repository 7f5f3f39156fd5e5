#include <cmath>

#include "core/ir/operators/window_geometry.h"
#include "core/kernels/activation.h"
#include "core/kernels/kernel_table.h"
#include "core/kernels/layers/layer_kernel.h"

namespace arenascope {
namespace {

/// The part of one output pixel's window that lies inside the input. Offsets count elements.
struct PoolWindow {
    std::int64_t output = 0;
    std::int64_t corner = 0;
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    std::int64_t rowStride = 0;
    std::int64_t channels = 0;

    [[nodiscard]] std::int64_t taps() const { return rows * columns; }
    [[nodiscard]] std::int64_t inputOf(std::int64_t tap) const {
        return corner + tap / columns * rowStride + tap % columns * channels;
    }

    /// `visit` gets a tap's number and its first channel's offset.
    template <typename Visit>
    void forEachTap(const Visit& visit) const {
        for (std::int64_t row = 0; row < rows; ++row) {
            for (std::int64_t column = 0; column < columns; ++column) {
                visit(row * columns + column, corner + row * rowStride + column * channels);
            }
        }
    }
};

/// In the order of the output's bytes, which lets the output grow into the input.
template <typename Work>
void forEachPoolWindow(const WindowGeometry& geometry, const Work& work) {
    const WindowAxis& rows = geometry.rows;
    const WindowAxis& columns = geometry.columns;
    PoolWindow window{.rowStride = columns.input * geometry.inputChannels,
                      .channels = geometry.inputChannels};
    for (std::int64_t line = 0; line < geometry.batches * rows.output; ++line) {
        const std::int64_t top = rows.start(line % rows.output);
        const std::int64_t firstRow = std::max<std::int64_t>(top, 0);
        window.rows = std::min(top + rows.filter, rows.input) - firstRow;
        for (std::int64_t column = 0; column < columns.output; ++column) {
            const std::int64_t firstColumn = std::max<std::int64_t>(columns.start(column), 0);
            window.columns = std::min(columns.start(column) + columns.filter, columns.input) - firstColumn;
            window.corner = (line / rows.output * rows.input + firstRow) * window.rowStride +
                            firstColumn * window.channels;
            work(window);
            window.output += window.channels;
        }
    }
}

/// For each channel, the largest value and the first tap that has it.
template <typename T>
void findLargestTaps(const PoolWindow& window, const T* input, T* __restrict largest,
                     std::int32_t* __restrict taps) {
    std::copy_n(input + window.corner, window.channels, largest);
    std::fill_n(taps, window.channels, 0);
    window.forEachTap([&](std::int64_t tap, std::int64_t offset) {
        for (std::int64_t channel = 0; channel < window.channels; ++channel) {
            const T value = input[offset + channel];
            const T best = largest[channel];
            const std::int32_t bestTap = taps[channel];
            taps[channel] = value > best ? static_cast<std::int32_t>(tap) : bestTap;
            largest[channel] = std::max(best, value);
        }
    });
}

template <typename T>
class Pool {
public:
    Pool(const Operands& operands, WorkspaceLayout& layout)
        : code_(operands.op->code),
          geometry_(windowGeometry(operands)),
          range_(rangeOf(operands)),
          sums_(layout.reserve<Sum>(geometry_.inputChannels)),
          pooled_(layout.reserve<T>(geometry_.inputChannels)) {}

    void run(const ForwardCall& call) const {
        const T* input = viewAs<T>(call.inputs[0]).data();
        T* output = viewAs<T>(call.outputs[0]).data();
        T* pooled = pooled_.in(call.workspace).data();
        forEachPoolWindow(geometry_, [&](const PoolWindow& window) {
            if (code_ != OpCode::MAX_POOL_2D) {
                average(window, input, sums_.in(call.workspace), pooled);
            } else if (call.argmax.empty()) {
                findLargest(window, input, pooled);
            } else {
                findLargestTaps(window, input, pooled, &viewAs<std::int32_t>(call.argmax)[window.output]);
            }
            std::transform(pooled, pooled + window.channels, output + window.output,
                           [range = range_](T value) { return range.clamp(value); });
        });
    }

private:
    static constexpr bool real = std::is_floating_point_v<T>;
    using Sum = std::conditional_t<real, float, std::int64_t>;

    static ActivationRange<T> rangeOf(const Operands& operands) {
        if constexpr (real) {
            return floatRange(operands.options().activation);
        } else {
            const auto stored = quantizedRange(operands.options().activation, operands.output());
            return {static_cast<T>(stored.low), static_cast<T>(stored.high)};
        }
    }

    static void findLargest(const PoolWindow& window, const T* input, T* __restrict largest) {
        std::copy_n(input + window.corner, window.channels, largest);
        window.forEachTap([&](std::int64_t /*tap*/, std::int64_t offset) {
            std::transform(largest, largest + window.channels, input + offset, largest,
                           [](T best, T value) { return std::max(best, value); });
        });
    }

    /// For an L2 pool, the root of the mean square.
    void average(const PoolWindow& window, const T* input, std::span<Sum> sums, T* means) const {
        const bool squares = real && code_ == OpCode::L2_POOL_2D;
        std::ranges::fill(sums, Sum{});
        window.forEachTap([&](std::int64_t /*tap*/, std::int64_t offset) {
            squares
                ? std::transform(sums.begin(), sums.end(), input + offset, sums.begin(),
                                 [](Sum sum, Sum value) { return sum + value * value; })
                : std::transform(sums.begin(), sums.end(), input + offset, sums.begin(), std::plus<Sum>());
        });
        std::ranges::transform(sums, means, [=, count = static_cast<Sum>(window.taps())](Sum sum) {
            if constexpr (real) {
                return sum / count;
            } else {
                return static_cast<T>((sum + (sum > 0 ? count : -count) / 2) / count);
            }
        });
        if (squares) {
            std::transform(means, means + window.channels, means,
                           [](T mean) { return static_cast<T>(std::sqrt(mean)); });
        }
    }

    OpCode code_;
    WindowGeometry geometry_;
    ActivationRange<T> range_;
    WorkspaceArray<Sum> sums_;
    WorkspaceArray<T> pooled_;
};

class PoolBackward {
public:
    PoolBackward(const Operands& operands, WorkspaceLayout& layout)
        : code_(operands.op->code),
          geometry_(windowGeometry(operands)),
          activation_(operands.options().activation),
          gradients_(layout.reserve<float>(geometry_.inputChannels)),
          largest_(layout.reserve<float>(geometry_.inputChannels)),
          taps_(layout.reserve<std::int32_t>(geometry_.inputChannels)) {}

    void addGradients(const BackwardCall& call) const {
        const std::span<float> target = wantedGradient(call, 0);
        if (target.empty()) {
            return;
        }
        const std::span<float> gradients = gradients_.in(call.workspace);
        forEachPoolWindow(geometry_, [&](const PoolWindow& window) {
            gradientsBeforeActivation(activation_, call, window.output, gradients);
            if (code_ == OpCode::MAX_POOL_2D) {
                addToLargest(window, gradients, call, target);
                return;
            }
            const float share = 1 / static_cast<float>(window.taps());
            window.forEachTap([&](std::int64_t /*tap*/, std::int64_t offset) {
                std::transform(gradients.begin(), gradients.end(), &target[offset], &target[offset],
                               [share](float gradient, float sum) { return sum + gradient * share; });
            });
        });
    }

private:
    void addToLargest(const PoolWindow& window, std::span<const float> gradients, const BackwardCall& call,
                      std::span<float> target) const {
        std::int32_t* found = taps_.in(call.workspace).data();
        if (call.argmax.empty()) {
            findLargestTaps(window, viewAs<float>(call.inputs[0]).data(), largest_.in(call.workspace).data(),
                            found);
        }
        const std::int32_t* taps =
            call.argmax.empty() ? found : &viewAs<std::int32_t>(call.argmax)[window.output];
        for (std::int64_t channel = 0; channel < window.channels; ++channel) {
            if (taps[channel] >= 0 &&
                taps[channel] < window.taps()) {  // A faulty plan may have overwritten it.
                target[window.inputOf(taps[channel]) + channel] += gradients[channel];
            }
        }
    }

    OpCode code_;
    WindowGeometry geometry_;
    Activation activation_;
    WorkspaceArray<float> gradients_;
    WorkspaceArray<float> largest_;
    WorkspaceArray<std::int32_t> taps_;
};

ForwardKernel preparePool(const Operands& operands) {
    const ElementType type = operands.input().type;
    require(type == ElementType::Float32 || operands.op->code != OpCode::L2_POOL_2D, "no kernel for {}",
            typeName(type));
    switch (type) {
        case ElementType::Float32: return forwardKernelOf<Pool<float>>(operands);
        case ElementType::Int8: return forwardKernelOf<Pool<std::int8_t>>(operands);
        case ElementType::UInt8: return forwardKernelOf<Pool<std::uint8_t>>(operands);
        case ElementType::Int16: return forwardKernelOf<Pool<std::int16_t>>(operands);
        default: fail("no kernel for {}", typeName(type));
    }
}

}  // namespace

KernelRows poolingKernels() {
    const KernelEntry trainable{preparePool, backwardKernelOf<PoolBackward>, "float32, int8, uint8, int16"};
    return {{OpCode::AVERAGE_POOL_2D, trainable},
            {OpCode::MAX_POOL_2D, trainable},
            {OpCode::L2_POOL_2D, {preparePool, nullptr, "float32"}}};
}

}  // namespace arenascope
