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
    if (!weights.isConstant()) {
        line_ = layout.reserve<Value>(std::ssize(elementTargets_));
        packed_ = layout.reserve<Value>(matrices_, matrixStride_);
        return;
    }
    kept_.resize(matrices_ * matrixStride_ * sizeof(Value) / sizeof(CacheLine));
    std::vector<Value> line(elementTargets_.size());
    pack(weights.data, line, viewAs<Value>(std::as_writable_bytes(std::span(kept_))));
}

template <typename Value>
void PackedWeights<Value>::load(ConstData data, MutableData workspace) const {
    if (packed_.count > 0) {
        pack(data, line_.in(workspace), packed_.in(workspace));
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
void PackedWeights<Value>::pack(ConstData data, std::span<Value> line, std::span<Value> packed) const {
    if constexpr (termsPerStep<Value> > 1) {
        std::ranges::fill(packed, 0);
    }
    std::int64_t first = 0;
    for (std::int64_t matrix = 0; matrix < matrices_; ++matrix) {
        for (const std::int64_t lineTarget : lineTargets_) {
            reader_.read(data, first, line);
            first += std::ssize(line);
            Value* target = packed.data() + matrix * matrixStride_ + lineTarget;
            for (std::size_t element = 0; element < line.size(); ++element) {
                target[elementTargets_[element]] = line[element];
            }
        }
    }
}

template class PackedWeights<float>;
template class PackedWeights<std::int16_t>;
template class PackedWeights<double>;

}  // namespace arenascope
