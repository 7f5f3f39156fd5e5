#include "core/rewrite/tile/strip_rows.h"

namespace arenascope::tiling {
namespace {

/// SAME takes its top padding from the height of what it is given. The rows that it makes of `read` are rows
/// of the original only if its windows fall on the original's.
std::optional<Range> madeWithSame(const Window& window, Range read) {
    const std::int32_t rows = (read.count() + window.stride - 1) / window.stride;
    const std::int32_t top = std::max((rows - 1) * window.stride + window.span - read.count(), 0) / 2;
    const std::int32_t shift = read.begin - top + window.top;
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
    const Range reach{wanted.begin * window.stride - window.top,
                      (wanted.end - 1) * window.stride - window.top + window.span};
    const Range needed = reach.shared({0, height});
    if (needed.empty()) {
        return std::nullopt;
    }
    if (layer.kind == Layer::Windowed && needed == reach && window.left == 0 && window.right == 0) {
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

StripRows enlargedRows(const Enlargement& enlargement, std::int32_t height, Range wanted) {
    const auto& [factor, before, after] = enlargement;
    const Range read{std::max(wanted.begin - before, 0) / factor,
                     std::min((wanted.end - 1 + after) / factor + 1, height)};
    return {read, {read.begin * factor, read.end * factor}};
}

}  // namespace

std::optional<StripRows> rowsOfStrip(const Network& network, const Layer& layer, Range wanted,
                                     bool prefersPad) {
    switch (layer.kind) {
        case Layer::RowWise: return StripRows{wanted, wanted};
        case Layer::Windowed:
        case Layer::Padding:
            return windowedRows(layer, network.images[layer.inputs[0].tensor].height, wanted, prefersPad);
        case Layer::Enlarging:
            return enlargedRows(layer.enlargement, network.images[layer.inputs[0].tensor].height, wanted);
        case Layer::Whole: break;
    }
    return std::nullopt;
}

std::optional<StripRows> rowsOfWhole(const Network& network, const Layer& layer, bool prefersPad) {
    if (layer.kind == Layer::Whole) {
        return StripRows{};
    }
    const Range made{0, network.images[layer.outputs[0]].height};
    const Range read =
        layer.kind == Layer::RowWise ? made : Range{0, network.images[layer.inputs[0].tensor].height};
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
