#pragma once

#include "core/kernels/products/product.h"
#include "core/kernels/products/value_reader.h"
#include "core/kernels/workspace_layout.h"

namespace arenascope {

/// A tensor of weights seen as a stack of matrices, each with a column for every output channel.
struct WeightShape {
    std::int64_t matrices = 1;
    std::int64_t columns = 1;
    OffsetList
        inputOffsets;  ///< For each weight of a column, where its input lies from the start of a left row.
    bool columnsFirst = true;  ///< A column's weights are stored together, and not a row's.
};

/// Weights in the order that `multiply` reads them. Constants are packed once; others on every call, into the
/// workspace. An integer product may read a few values after each input, which a zero weight then cancels.
template <typename Value>
class PackedWeights {
public:
    PackedWeights(const Tensor& weights, const WeightShape& shape, WorkspaceLayout& layout);

    /// Once a call, before `productOf`.
    void load(ConstData data, MutableData workspace) const;

    /// A product with one matrix on its right; the caller adds the left rows and the result.
    [[nodiscard]] Product<Value> productOf(std::int64_t matrix, MutableData workspace) const;

    [[nodiscard]] Bytes keptBytes() const { return Bytes(kept_.size() * sizeof(CacheLine)); }

private:
    struct alignas(64) CacheLine {
        std::byte bytes[64];
    };

    void pack(ConstData data, std::span<Value> lines, std::span<Value> packed) const;
    void subtractZeroPoints(std::span<Value> lines, std::int64_t firstLine) const;

    ValueReader<Value> reader_;
    std::int64_t matrices_;
    std::int64_t columns_;
    bool columnsFirst_;
    std::vector<Value> zeroPoints_;  ///< Empty unless each output channel has its own.
    std::int64_t panelStride_ = 0;
    std::int64_t matrixStride_ = 0;
    OffsetList leftSteps_;
    OffsetList rightSteps_;
    /// Element j of stored line i goes to lineTargets_[i] + elementTargets_[j].
    OffsetList lineTargets_;
    OffsetList elementTargets_;
    std::vector<CacheLine> kept_;
    WorkspaceArray<Value> lines_;
    WorkspaceArray<Value> packed_;
};

}  // namespace arenascope
