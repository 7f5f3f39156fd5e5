#include "core/kernels/products/packed_weights.h"

#include <algorithm>

#include "core/kernels/fixed_point.h"

namespace arenascope {
namespace {

/// circle's quantiser gives each channel of uint8 weights a zero point. Signed weights with a scale for each
/// channel are symmetric: the runtimes ignore their zero points.
template <typename Value>
std::vector<Value> channelZeroPoints(const Tensor& weights) {
    const std::size_t channels = weights.quantization.scales.size();
    std::vector<Value> zeroPoints(
        (weights.type == ElementType::UInt8 || weights.type == ElementType::UInt4) && channels > 1 ? channels
                                                                                                   : 0);
    for (std::size_t channel = 0; channel < zeroPoints.size(); ++channel) {
        zeroPoints[channel] = static_cast<Value>(AffineMap(weights, channel).zeroPoint);
    }
    return zeroPoints;
}

/// Fills a whole panel from its columns. Training does this in every step, and in this form it vectorises.
template <typename Value>
void interleave(const Value* __restrict columns, std::int64_t length, Value* __restrict panel) {
    for (std::int64_t step = 0; step < length; ++step) {
#pragma GCC unroll 16
        for (std::int64_t column = 0; column < panelColumns; ++column) {
            panel[step * panelColumns + column] = columns[column * length + step];
        }
    }
}

}  // namespace

template <typename Value>
PackedWeights<Value>::PackedWeights(const Tensor& weights, const WeightShape& shape, WorkspaceLayout& layout)
    : reader_(weights, ProductSide::Right),
      matrices_(shape.matrices),
      columns_(shape.columns),
      columnsFirst_(shape.columnsFirst),
      zeroPoints_(channelZeroPoints<Value>(weights)) {
    constexpr std::int64_t terms = termsPerStep<Value>;
    constexpr std::int64_t stepStride = panelColumns * terms;
    std::int64_t term = 0;
    for (const std::int64_t offset : shape.inputOffsets) {
        // Only inputs that are neighbours can share a step.
        if (leftSteps_.empty() || ++term == terms || offset != leftSteps_.back() + term) {
            leftSteps_.push_back(offset);
            term = 0;
        }
        elementTargets_.push_back((std::ssize(leftSteps_) - 1) * stepStride + term);
    }
    rightSteps_ = evenOffsets(std::ssize(leftSteps_), stepStride);
    panelStride_ = std::ssize(leftSteps_) * stepStride;
    const std::int64_t panels = (columns_ + panelColumns - 1) / panelColumns;
    matrixStride_ = panels * panelStride_;
    lineTargets_ = nestedOffsets(evenOffsets(panels, panelStride_), evenOffsets(panelColumns, terms));
    lineTargets_.resize(columns_);
    if (!shape.columnsFirst) {
        std::swap(lineTargets_, elementTargets_);
    }
    const std::int64_t linesAtOnce = std::min<std::int64_t>(panelColumns, std::ssize(lineTargets_));
    if (!weights.isConstant()) {
        lines_ = layout.reserve<Value>(linesAtOnce, std::ssize(elementTargets_));
        packed_ = layout.reserve<Value>(matrices_, matrixStride_);
        return;
    }
    kept_.resize(hostArrayLength<Value>(matrices_, matrixStride_) * sizeof(Value) / sizeof(CacheLine));
    std::vector<Value> lines(linesAtOnce * elementTargets_.size());
    pack(weights.data, lines, viewAs<Value>(std::as_writable_bytes(std::span(kept_))));
}

template <typename Value>
void PackedWeights<Value>::load(ConstData data, MutableData workspace) const {
    if (packed_.count > 0) {
        pack(data, lines_.in(workspace), packed_.in(workspace));
    }
}

template <typename Value>
Product<Value> PackedWeights<Value>::productOf(std::int64_t matrix, MutableData workspace) const {
    const Value* packed =
        kept_.empty() ? packed_.in(workspace).data() : viewAs<Value>(std::as_bytes(std::span(kept_))).data();
    return {.leftSteps = leftSteps_,
            .right = packed + matrix * matrixStride_,
            .rightSteps = rightSteps_,
            .panelStride = panelStride_,
            .columns = columns_};
}

template <typename Value>
void PackedWeights<Value>::pack(ConstData data, std::span<Value> lines, std::span<Value> packed) const {
    if constexpr (termsPerStep<Value> > 1) {
        std::ranges::fill(packed, 0);
    }
    const std::int64_t length = std::ssize(elementTargets_);
    const std::int64_t lineCount = std::ssize(lineTargets_);
    for (std::int64_t matrix = 0; matrix < matrices_; ++matrix) {
        // A panel's width of lines at a time, so that each cache line is written in one go.
        for (std::int64_t first = 0; first < lineCount; first += panelColumns) {
            const std::int64_t count = std::min(panelColumns, lineCount - first);
            reader_.read(data, (matrix * lineCount + first) * length, lines.first(count * length));
            subtractZeroPoints(lines.first(count * length), matrix * lineCount + first);
            if (termsPerStep<Value> == 1 && columnsFirst_ && count == panelColumns) {
                interleave(lines.data(), length, &packed[matrix * matrixStride_ + lineTargets_[first]]);
                continue;
            }
            for (std::int64_t element = 0; element < length; ++element) {
                Value* target = &packed[matrix * matrixStride_ + elementTargets_[element]];
#pragma GCC unroll 4
                for (std::int64_t line = 0; line < count; ++line) {
                    target[lineTargets_[first + line]] = lines[line * length + element];
                }
            }
        }
    }
}

template <typename Value>
void PackedWeights<Value>::subtractZeroPoints(std::span<Value> lines, std::int64_t firstLine) const {
    if (zeroPoints_.empty()) {
        return;
    }
    const std::size_t length = elementTargets_.size();
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const std::size_t column = columnsFirst_ ? firstLine + index / length : index % length;
        lines[index] -= zeroPoints_[column % zeroPoints_.size()];
    }
}

template class PackedWeights<float>;
template class PackedWeights<std::int8_t>;
template class PackedWeights<std::int16_t>;
template class PackedWeights<double>;

}  // namespace arenascope
