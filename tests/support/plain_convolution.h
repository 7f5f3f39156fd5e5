#pragma once

#include <span>
#include <vector>

#include "core/ir/operators/window_geometry.h"

namespace arenascope::testing {

/// The sums of CONV_2D or DEPTHWISE_CONV_2D straight from the definition, without bias and activation.
template <typename T>
class PlainConvolution {
public:
    explicit PlainConvolution(const Operands& operands) : geometry_(windowGeometry(operands)) {
        const bool depthwise = operands.op->code == OpCode::DEPTHWISE_CONV_2D;
        groupInputs_ = depthwise ? 1 : operands.input(1).shape[3];
        groupOutputs_ = geometry_.outputChannels / (geometry_.inputChannels / groupInputs_);
        channelStride_ = depthwise ? 1 : geometry_.rows.filter * geometry_.columns.filter * groupInputs_;
        tapStride_ = depthwise ? geometry_.outputChannels : groupInputs_;
    }

    [[nodiscard]] std::vector<T> sums(std::span<const T> input, std::span<const T> weights) const {
        std::vector<T> result;
        result.reserve(elementCount(geometry_.outputShape()));
        for (std::int64_t sample = 0; sample < geometry_.batches; ++sample) {
            const T* image = &input[sample * (std::ssize(input) / geometry_.batches)];
            for (std::int64_t row = 0; row < geometry_.rows.output; ++row) {
                for (std::int64_t column = 0; column < geometry_.columns.output; ++column) {
                    for (std::int64_t channel = 0; channel < geometry_.outputChannels; ++channel) {
                        result.push_back(windowSum(image + channel / groupOutputs_ * groupInputs_,
                                                   &weights[channel * channelStride_], row, column));
                    }
                }
            }
        }
        return result;
    }

private:
    T windowSum(const T* image, const T* filter, std::int64_t row, std::int64_t column) const {
        const WindowAxis& rows = geometry_.rows;
        const WindowAxis& columns = geometry_.columns;
        T sum = 0;
        for (std::int64_t down = 0; down < rows.filter; ++down) {
            for (std::int64_t across = 0; across < columns.filter; ++across) {
                const std::int64_t y = rows.start(row) + down * rows.dilation;
                const std::int64_t x = columns.start(column) + across * columns.dilation;
                if (y < 0 || y >= rows.input || x < 0 || x >= columns.input) {
                    continue;
                }
                for (std::int64_t channel = 0; channel < groupInputs_; ++channel) {
                    sum += image[(y * columns.input + x) * geometry_.inputChannels + channel] *
                           filter[(down * columns.filter + across) * tapStride_ + channel];
                }
            }
        }
        return sum;
    }

    WindowGeometry geometry_;
    std::int64_t groupInputs_ = 1;
    std::int64_t groupOutputs_ = 1;
    std::int64_t channelStride_ = 1;
    std::int64_t tapStride_ = 1;
};

}  // namespace arenascope::testing
