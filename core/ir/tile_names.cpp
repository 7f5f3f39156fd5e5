#include "core/ir/tile_names.h"

#include <charconv>

#include "core/base/text.h"

namespace arenascope {
namespace {

/// Each character costs a byte of flash for every strip.
constexpr std::size_t longestLayerName = 24;

bool skipPrefix(std::string_view& text, std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    text.remove_prefix(found ? prefix.size() : 0);
    return found;
}

std::int32_t takeNumber(std::string_view& text) {
    std::uint16_t number = 0;
    text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), number).ptr - text.data());
    return number;
}

std::optional<TilePart::Span> takeSpan(std::string_view& text, std::string_view label) {
    if (!skipPrefix(text, label)) {
        return std::nullopt;
    }
    const std::int32_t first = takeNumber(text);
    skipPrefix(text, " to ");
    return TilePart::Span{first, takeNumber(text)};
}

std::optional<TilePart::Span> spanWithin(std::optional<TilePart::Span> outer,
                                         std::optional<TilePart::Span> inner) {
    if (!outer || !inner) {
        return outer ? outer : inner;
    }
    return TilePart::Span{outer->first + inner->first, outer->first + inner->last};
}

}  // namespace

std::string TilePart::text() const {
    std::vector<std::string> spans;
    if (rows) {
        spans.push_back(fmt::format("rows {} to {}", rows->first, rows->last));
    }
    if (channels) {
        spans.push_back(fmt::format("channels {} to {}", channels->first, channels->last));
    }
    if (spans.empty()) {
        spans.emplace_back("all");
    }
    return fmt::format("{}{} of {}", fmt::join(spans, ", "), padded ? ", padded," : "", layer);
}

std::string tileName(const TilePart& part) {
    return part.op.valid() ? fmt::format("{} (op {})", part.text(), part.op) : part.text();
}

std::optional<TilePart> parseTileName(std::string_view name) {
    std::string_view rest = name;
    TilePart part;
    part.rows = takeSpan(rest, "rows ");
    part.channels = takeSpan(rest, part.rows ? ", channels " : "channels ");
    skipPrefix(rest, "all");
    part.padded = skipPrefix(rest, ", padded,");
    if (!skipPrefix(rest, " of ")) {
        return std::nullopt;
    }
    constexpr std::string_view beforeOperator = " (op ";
    const std::size_t end = rest.rfind(beforeOperator);
    part.layer = rest.substr(0, end);
    if (end != std::string_view::npos) {
        rest.remove_prefix(end + beforeOperator.size());
        part.op = OperatorIndex(takeNumber(rest));
    }
    return tileName(part) == name ? std::optional(part) : std::nullopt;
}

std::string shortLayerName(std::string_view tensorName) {
    // The converter lists the operations that it has fused, the last one first.
    std::string_view name = tensorName.substr(0, tensorName.find(';'));
    while (name.size() > longestLayerName && name.find('/') < name.rfind('/')) {
        name.remove_prefix(name.find('/') + 1);
    }
    const std::string_view cutMark = name.size() > longestLayerName ? "…" : "";
    std::size_t length = std::min(name.size(), longestLayerName - cutMark.size());
    const auto continuesCharacter = [](char byte) {
        return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
    };
    while (length > 0 && length < name.size() && continuesCharacter(name[length])) {
        --length;
    }
    return length == 0 ? "a tensor" : std::string(name.substr(0, length)).append(cutMark);
}

std::string layerNameOf(std::string_view tensorName) {
    // The converter joins the names of all that it has fused. They may include constants that are shared with
    // other layers, so only a bias and the first name are sure to be this layer's.
    const std::size_t bias = tensorName.find("/BiasAdd");
    std::string_view scope =
        tensorName.substr(0, bias != std::string_view::npos ? bias : tensorName.find(';'));
    scope.remove_prefix(scope.rfind(';') + 1);
    if (bias == std::string_view::npos) {
        if (std::ranges::count(scope, '/') < 2) {
            return shortLayerName(scope);
        }
        scope = scope.substr(0, scope.rfind('/'));
        // Keras puts a normalisation's operations in a further scope of this name.
        if (constexpr std::string_view inner = "/batchnorm"; scope.ends_with(inner)) {
            scope.remove_suffix(inner.size());
        }
    }
    // The outermost scope is the model's, and some converters repeat it.
    const std::string_view model = scope.substr(0, scope.find('/') + 1);
    while (!model.empty() && scope.starts_with(model)) {
        scope.remove_prefix(model.size());
    }
    return shortLayerName(scope);
}

TilePart partOfPart(std::string_view nameOfWhole, TilePart part) {
    if (const std::optional<TilePart> whole = parseTileName(nameOfWhole)) {
        return {whole->layer, whole->op, whole->padded ? whole->rows : spanWithin(whole->rows, part.rows),
                spanWithin(whole->channels, part.channels), whole->padded || part.padded};
    }
    return part;
}

IndexedVector<TensorIndex, std::optional<TilePart>> tilePartsOf(const Graph& graph) {
    IndexedVector<TensorIndex, std::optional<TilePart>> parts;
    for (const Tensor& tensor : graph.tensors) {
        parts.add(parseTileName(tensor.name));
    }
    for (const Operator& op : graph.operators) {
        const bool moves =
            op.code == OpCode::CONCATENATION || op.code == OpCode::SLICE || op.code == OpCode::SPLIT_V;
        const bool hasInput = !op.inputs.empty() && op.inputs[0].valid();
        const auto first = moves && hasInput ? parseTileName(graph.tensors[op.inputs[0]].name) : std::nullopt;
        for (const TensorIndex output : op.outputs) {
            if (first && output.valid() && !parts[output]) {
                parts[output] = TilePart{first->layer, first->op};
            }
        }
    }
    return parts;
}

}  // namespace arenascope
