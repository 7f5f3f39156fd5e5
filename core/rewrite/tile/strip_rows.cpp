#include "core/rewrite/tile/strip_rows.h"

#include "core/ir/operators/window_geometry.h"

namespace arenascope::tiling {
namespace {

/// SAME takes its top padding from the height of what it is given. The rows that it makes of `read` are rows
/// of the original only if its windows fall on the original's.
std::optional<Range> madeWithSame(const Window& window, Range read) {
    const std::int32_t rows = (read.count() + window.stride - 1) / window.stride;
    const WindowAxis strip{read.count(), rows, window.span, window.stride};
    const std::int32_t shift = read.begin - static_cast<std::int32_t>(strip.paddingBefore()) + window.top;
    if (shift % window.stride != 0) {
        return std::nullopt;
    }
    return Range{shift / window.stride, shift / window.stride + rows};
}

/// Widens `needed` by as few rows as it takes.
std::optional<StripRows> stripWithSame(const Window& window, Range needed, std::int32_t height,
                                       Range wanted) {
    for (std::int32_t added = 0; added <= 2 * window.stride; ++added) {
        for (std::int32_t above = 0; above <= std::min(added, needed.begin); ++above) {
            const Range read{needed.begin - above, needed.end + added - above};
            const std::optional<Range> made = read.end <= height ? madeWithSame(window, read) : std::nullopt;
            if (made && made->shared(wanted) == wanted) {
                return StripRows{read, *made, StripRows::Same};
            }
        }
    }
    return std::nullopt;
}

std::optional<StripRows> windowedRows(const Layer& layer, std::int32_t height, Range wanted,
                                      bool prefersPad) {
    const Window& window = layer.window;
    const Range reach = window.rowsRead(wanted);
    const Range needed = reach.shared({0, height});
    if (needed.empty()) {
        return std::nullopt;
    }
    if (layer.kind == RowReach::Windowed && needed == reach && window.left == 0 && window.right == 0) {
        return StripRows{needed, wanted, StripRows::Valid};
    }
    if (window.allowsSame && !(prefersPad && window.allowsPad)) {
        if (const auto rows = stripWithSame(window, needed, height, wanted)) {
            return rows;
        }
    }
    if (!window.allowsPad) {
        return std::nullopt;
    }
    return StripRows{needed, wanted, StripRows::Padded, needed.begin - reach.begin, reach.end - needed.end};
}

}  // namespace

std::optional<StripRows> rowsOfStrip(const Network& network, const Layer& layer, Range wanted,
                                     bool prefersPad) {
    if (!layer.kind || layer.kind == RowReach::RowWise) {
        return layer.kind ? std::optional(StripRows{wanted, wanted}) : std::nullopt;
    }
    const std::int32_t height = network.images[layer.inputs[0].tensor].height;
    if (layer.kind != RowReach::Enlarging) {
        return windowedRows(layer, height, wanted, prefersPad);
    }
    const Range read = layer.window.rowsRead(wanted).shared({0, height});
    return StripRows{read, {read.begin * layer.window.factor, read.end * layer.window.factor}};
}

std::optional<StripRows> rowsOfWhole(const Network& network, const Layer& layer, bool prefersPad) {
    if (!layer.kind) {
        return StripRows{};
    }
    const Range made{0, network.images[layer.outputs[0]].height};
    const Range read =
        layer.kind == RowReach::RowWise ? made : Range{0, network.images[layer.inputs[0].tensor].height};
    if (!layer.foldedPad.valid()) {
        return StripRows{read, made};
    }
    std::optional<StripRows> rows = rowsOfStrip(network, layer, made, prefersPad);
    // A VALID window leaves fewer rows than its stride unread, and there is no need to cut those off.
    if (rows && (rows->border != StripRows::Same || madeWithSame(layer.window, read) == rows->made)) {
        rows->read = read;
    }
    return rows;
}

}  // namespace arenascope::tiling
