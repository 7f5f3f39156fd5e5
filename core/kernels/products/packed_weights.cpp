#include "core/kernels/products/packed_weights.h"

#include <algorithm>

namespace arenascope {

template <typename Value>
PackedWeights<Value>::PackedWeights(const Tensor& weights, const WeightShape& shape, WorkspaceLayout& layout)
    : reader_(weights), matrices_(shape.matrices), columns_(shape.columns) {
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
    kept_.resize(matrices_ * matrixStride_ * sizeof(Value) / sizeof(CacheLine));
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

template class PackedWeights<float>;
template class PackedWeights<std::int16_t>;
template class PackedWeights<double>;

}  // namespace arenascope
