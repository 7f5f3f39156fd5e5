#pragma once

#include "core/ir/operators/window_geometry.h"
#include "core/kernels/products/product.h"
#include "core/kernels/products/value_reader.h"
#include "core/kernels/workspace_layout.h"

namespace arenascope {

/// Some output rows of one sample.
struct Band {
    std::int64_t sample = 0;
    std::int64_t firstRow = 0;
    std::int64_t rows = 0;
    std::int64_t firstOutput = 0;  ///< In elements of the whole output, as `outputs` is.
    std::int64_t outputs = 0;
    OffsetSpan windows;  ///< For each pixel, where its window starts in the patch.
    OffsetSpan pixels;   ///< For each pixel, where its channels start among the band's outputs.
};

/// Cuts a convolution's output into bands that fit the processor's cache. The input rows under a band are
/// first copied into a patch, with the padding filled in: so no window needs clipping, and the band may then
/// be written over those rows.
template <typename Value>
class Bands {
public:
    /// The patch holds each input channel `copies` times in a row, for a depth multiplier.
    Bands(const WindowGeometry& geometry, std::int64_t copies, WorkspaceLayout& layout);

    /// In the order of the output's bytes.
    template <typename Work>
    void forEach(const Work& work) const {
        for (std::int64_t sample = 0; sample < geometry_.batches; ++sample) {
            for (std::int64_t row = 0; row < geometry_.rows.output; row += bandRows_) {
                work(bandAt(sample, row));
            }
        }
    }

    /// From the start of a window in the patch to each of its taps.
    [[nodiscard]] OffsetList tapOffsets() const;
    [[nodiscard]] std::int64_t mostPixels() const { return std::ssize(windows_); }

    /// Returns the patch.
    const Value* gather(const Band& band, const ValueReader<Value>& reader, ConstData input,
                        MutableData workspace) const;

    /// The way back, for gradients: a patch of zeros to add to, which `scatter` then adds to `input`.
    Value* clearPatch(const Band& band, MutableData workspace) const;
    void scatter(const Band& band, MutableData workspace, std::span<Value> input) const;

private:
    [[nodiscard]] Band bandAt(std::int64_t sample, std::int64_t row) const;
    [[nodiscard]] std::int64_t patchRows(std::int64_t outputRows) const;

    /// The first element of the input under a row of the patch; negative in the padding.
    [[nodiscard]] std::int64_t inputUnder(const Band& band, std::int64_t patchRow) const;

    WindowGeometry geometry_;
    std::int64_t copies_;
    std::int64_t channels_;       ///< Of the patch.
    std::int64_t rowLength_ = 0;  ///< Of the patch, in values, as are `margin_` and `filled_`.
    std::int64_t margin_ = 0;
    std::int64_t filled_ = 0;
    std::int64_t bandRows_ = 1;
    OffsetList windows_;
    OffsetList pixels_;
    WorkspaceArray<Value> patch_;
};

}  // namespace arenascope
