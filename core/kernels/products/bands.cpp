#include "core/kernels/products/bands.h"

#include <functional>
#include <numeric>

#include "core/ir/operators/shape_math.h"

namespace arenascope {
namespace {

/// A band's patch and sums together have about this many values,
constexpr std::int64_t bandValues = 16 * 1024;
/// but it has enough pixels to pay for reading all the weights.
constexpr std::int64_t leastBandPixels = 48;

std::int64_t paddedLength(const WindowAxis& axis) {
    return (axis.output - 1) * axis.stride + axis.span();
}

/// A patch holds the padding too, so with a wide enough dilation a tiny image would take any amount of time.
void requireModestPadding(const WindowGeometry& geometry) {
    constexpr std::int64_t harmlessPixels = 256 * 256;
    constexpr std::int64_t allowedGrowth = 64;
    const WindowAxis& rows = geometry.rows;
    const WindowAxis& columns = geometry.columns;
    const std::int64_t givenPixels = rows.input * columns.input + rows.filter * columns.filter;
    require(cappedProduct(paddedLength(rows), paddedLength(columns)) <=
                std::max(harmlessPixels, allowedGrowth * givenPixels),
            "no kernel for a dilation of {} x {}, which pads an image of {} x {} to {} x {}", rows.dilation,
            columns.dilation, rows.input, columns.input, paddedLength(rows), paddedLength(columns));
}

/// Spreads the values at the start of `values` over all of it.
template <typename Value>
void repeatEach(std::span<Value> values, std::int64_t copies) {
    for (std::int64_t index = std::ssize(values) / copies - 1; index >= 0; --index) {
        std::fill_n(&values[index * copies], copies, Value(values[index]));
    }
}

}  // namespace

template <typename Value>
Bands<Value>::Bands(const WindowGeometry& geometry, std::int64_t copies, WorkspaceLayout& layout)
    : geometry_(geometry), copies_(copies), channels_(geometry.inputChannels * copies) {
    requireModestPadding(geometry);
    const WindowAxis& columns = geometry.columns;
    const std::int64_t width = paddedLength(columns);
    rowLength_ = static_cast<std::int64_t>(hostArrayLength<Value>(width, channels_));
    margin_ = columns.padding * channels_;
    filled_ = std::min(columns.input, width - columns.padding) * channels_;

    const std::int64_t rowStep = rowLength_ * std::min(geometry.rows.stride, geometry.rows.input);
    const std::int64_t fitting = bandValues / (rowStep + columns.output * geometry.outputChannels);
    const std::int64_t needed = (leastBandPixels + columns.output - 1) / columns.output;
    bandRows_ = std::min(std::max(fitting, needed), geometry.rows.output);

    patch_ = layout.reserve<Value>(patchRows(bandRows_), rowLength_);
    layout.reserve<Value>(termsPerStep<Value> - 1);  // A step may read past the last window.
    windows_ = nestedOffsets(evenOffsets(bandRows_, rowStep),
                             evenOffsets(columns.output, columns.stride * channels_));
    pixels_ = evenOffsets(mostPixels(), geometry.outputChannels);
}

template <typename Value>
OffsetList Bands<Value>::tapOffsets() const {
    return nestedOffsets(evenOffsets(geometry_.rows.filter, geometry_.rows.dilation * rowLength_),
                         evenOffsets(geometry_.columns.filter, geometry_.columns.dilation * channels_));
}

template <typename Value>
const Value* Bands<Value>::gather(const Band& band, const ValueReader<Value>& reader, ConstData input,
                                  MutableData workspace) const {
    const std::span<Value> patch = patch_.in(workspace);
    for (std::int64_t row = 0; row < patchRows(band.rows); ++row) {
        const std::span<Value> values = patch.subspan(row * rowLength_, rowLength_);
        const std::int64_t first = inputUnder(band, row);
        if (first < 0) {
            std::ranges::fill(values, reader.zero());
            continue;
        }
        std::ranges::fill(values.first(margin_), reader.zero());
        reader.read(input, first, values.subspan(margin_, filled_ / copies_));
        if (copies_ > 1) {
            repeatEach(values.subspan(margin_, filled_), copies_);
        }
        std::ranges::fill(values.subspan(margin_ + filled_), reader.zero());
    }
    return patch.data();
}

template <typename Value>
Value* Bands<Value>::clearPatch(const Band& band, MutableData workspace) const {
    const std::span<Value> patch = patch_.in(workspace).first(patchRows(band.rows) * rowLength_);
    std::ranges::fill(patch, Value{});
    return patch.data();
}

template <typename Value>
void Bands<Value>::scatter(const Band& band, MutableData workspace, std::span<Value> input) const {
    const std::int64_t count = filled_ / copies_;
    for (std::int64_t row = 0; row < patchRows(band.rows); ++row) {
        const std::int64_t first = inputUnder(band, row);
        if (first < 0) {
            continue;
        }
        const Value* values = patch_.in(workspace).data() + row * rowLength_ + margin_;
        Value* target = input.data() + first;
        if (copies_ == 1) {
            std::transform(values, values + count, target, target, std::plus<Value>());
            continue;
        }
        for (std::int64_t index = 0; index < filled_; ++index) {
            target[index / copies_] += values[index];
        }
    }
}

template <typename Value>
Band Bands<Value>::bandAt(std::int64_t sample, std::int64_t row) const {
    const std::int64_t rows = std::min(bandRows_, geometry_.rows.output - row);
    const std::int64_t rowOutputs = geometry_.columns.output * geometry_.outputChannels;
    const std::int64_t pixels = rows * geometry_.columns.output;
    return {.sample = sample,
            .firstRow = row,
            .rows = rows,
            .firstOutput = (sample * geometry_.rows.output + row) * rowOutputs,
            .outputs = rows * rowOutputs,
            .windows = OffsetSpan(windows_).first(pixels),
            .pixels = OffsetSpan(pixels_).first(pixels)};
}

template <typename Value>
std::int64_t Bands<Value>::patchRows(std::int64_t outputRows) const {
    return (outputRows - 1) * geometry_.rows.stride + geometry_.rows.span();
}

template <typename Value>
std::int64_t Bands<Value>::inputUnder(const Band& band, std::int64_t patchRow) const {
    const std::int64_t row = geometry_.rows.start(band.firstRow) + patchRow;
    if (row < 0 || row >= geometry_.rows.input) {
        return -1;
    }
    return (band.sample * geometry_.rows.input + row) * geometry_.columns.input * geometry_.inputChannels;
}

template class Bands<float>;
template class Bands<std::int8_t>;
template class Bands<std::int16_t>;
template class Bands<double>;

}  // namespace arenascope
