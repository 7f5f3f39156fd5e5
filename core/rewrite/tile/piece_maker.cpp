#include "core/rewrite/tile/piece_maker.h"

#include "core/rewrite/tile/call_instructions.h"

namespace arenascope::tiling {
namespace {

/// TFLite Micro's CONCATENATION takes no more.
constexpr std::size_t mostJoinedParts = 10;

}  // namespace

PieceIndex PieceMaker::addPiece(TensorIndex tensor, Range rows, Range channels, std::int32_t width,
                                int purpose) {
    const Image& image = network_.images[tensor];
    Piece& piece = graph_.pieces.emplace_back(Piece{{}, tensor, rows, channels, width});
    piece.rowBytes = std::int64_t{width} * channels.count() * image.elementBytes;
    piece.bytes = image.height > 0 ? network_.aligned(piece.rowBytes * rows.count()) : image.bytes;
    piece.first = piece.last = static_cast<std::int32_t>(graph_.calls.size());
    for (const std::int32_t trait : {tensor.value, context.strip, channels.begin, purpose}) {
        constexpr std::uint32_t oddMultiplier = 0x9E3779B1;
        piece.identity = (piece.identity + static_cast<std::uint32_t>(trait) + 1) * oddMultiplier;
    }
    return graph_.pieces.nextIndex() - 1;
}

void PieceMaker::addCall(Call::Kind kind, std::span<const PieceIndex> inputs, PieceIndex firstOutput,
                         const StripRows& rows) {
    const auto firstOperand = static_cast<std::int32_t>(graph_.operands.size());
    for (const PieceIndex input : inputs) {
        graph_.operands.push_back(input);
        graph_.pieces[input].last = static_cast<std::int32_t>(graph_.calls.size());
    }
    graph_.calls.push_back({kind,
                            context.layer,
                            {firstOperand, static_cast<std::int32_t>(graph_.operands.size())},
                            {firstOutput.value, graph_.pieces.nextIndex().value},
                            rows});
}

PieceIndex PieceMaker::given(TensorIndex tensor) {
    const Image& image = network_.images[tensor];
    const PieceIndex piece =
        addPiece(tensor, {0, image.height}, {0, image.channels}, image.width, Call::Compute);
    graph_.pieces[piece].isOriginal = true;
    return piece;
}

PieceIndex PieceMaker::pad(PieceIndex input, const StripRows& rows) {
    const Window& window = network_.layers[context.layer].window;
    const Piece& from = graph_.pieces[input];
    const PieceIndex padded =
        addPiece(from.tensor, {from.rows.begin - rows.above, from.rows.end + rows.below}, from.channels,
                 from.width + window.left + window.right, Call::Pad);
    graph_.pieces[padded].isPadded = true;
    addCall(Call::Pad, {&input, 1}, padded, rows);
    return padded;
}

PieceIndex PieceMaker::compute(std::span<const PieceIndex> inputs, const StripRows& rows, Range channels) {
    const Layer& layer = network_.layers[context.layer];
    PieceIndex padded;
    if (layer.kind == RowReach::Windowed && rows.border == StripRows::Padded &&
        !graph_.pieces[inputs[0]].isPadded) {
        padded = pad(inputs[0], rows);
        inputs = {&padded, 1};
    }
    const PieceIndex result = graph_.pieces.nextIndex();
    for (const TensorIndex output : layer.outputs) {
        if (!layer.kind) {
            given(output);
        } else {
            addPiece(output, rows.made, channels, network_.images[output].width, Call::Compute);
        }
    }
    const bool isPad = layer.kind == RowReach::Padding && rows.border == StripRows::Padded;
    addCall(isPad ? Call::Pad : Call::Compute, inputs, result, rows);
    return result;
}

bool PieceMaker::sliceIsView(PieceIndex from, Range rows) const {
    const Piece& whole = graph_.pieces[from];
    const std::int64_t offset = (rows.begin - whole.rows.begin) * whole.rowBytes;
    return network_.aligned(offset) == offset;
}

PieceIndex PieceMaker::sliceAsCopy(PieceIndex from, Range rows) {
    const Piece& whole = graph_.pieces[from];
    const PieceIndex part = addPiece(whole.tensor, rows, whole.channels, whole.width, Call::Slice);
    addCall(Call::Slice, {&from, 1}, part);
    return part;
}

PieceIndex PieceMaker::addView(PieceIndex from, Range rows) {
    const Piece whole = graph_.pieces[from];
    const PieceIndex view = addPiece(whole.tensor, rows, whole.channels, whole.width, Call::Slice);
    graph_.pieces[view].host = from;
    graph_.pieces[view].inHost = (rows.begin - whole.rows.begin) * whole.rowBytes;
    return view;
}

PieceIndex PieceMaker::sliceAsView(PieceIndex from, Range rows) {
    const PieceIndex part = addView(from, rows);
    const Range all = graph_.pieces[from].rows;
    const Range below{rows.end, all.end};
    const std::int64_t gain = gainOfSplit(network_, graph_.pieces[from], graph_.pieces[part]);
    const bool splits = gain >= leastSplitGain && (below.empty() || sliceIsView(from, below));
    for (const Range rest : {Range{all.begin, rows.begin}, below}) {
        if (splits && !rest.empty()) {
            const PieceIndex leftOver = addView(from, rest);
            graph_.pieces[leftOver].isLeftOver = true;
        }
    }
    addCall(splits ? Call::Split : Call::Slice, {&from, 1}, part);
    return part;
}

PieceIndex PieceMaker::slice(PieceIndex from, Range rows) {
    auto& pieces = graph_.pieces;
    if (pieces[from].rows == rows) {
        return from;
    }
    for (PieceIndex known = pieces[from].latestSlice; known.valid(); known = pieces[known].earlierSlice) {
        if (pieces[known].rows == rows) {
            return known;
        }
    }
    const PieceIndex part = sliceIsView(from, rows) ? sliceAsView(from, rows) : sliceAsCopy(from, rows);
    pieces[part].earlierSlice = std::exchange(pieces[from].latestSlice, part);
    return part;
}

/// The part may be a view already, and then its whole tree moves with it.
void PieceMaker::placeInside(PieceIndex part, PieceIndex whole, std::int64_t offset) {
    for (; graph_.pieces[part].host.valid(); part = graph_.pieces[part].host) {
        offset -= graph_.pieces[part].inHost;
    }
    graph_.pieces[part].host = whole;
    graph_.pieces[part].inHost = offset;
}

PieceIndex PieceMaker::joinRows(std::span<const PieceIndex> parts, PieceIndex copied) {
    if (parts.size() == 1) {
        return parts[0];
    }
    if (parts.size() > mostJoinedParts) {
        std::vector<PieceIndex> fewer{joinRows(parts.first(mostJoinedParts))};
        fewer.insert(fewer.end(), parts.begin() + mostJoinedParts, parts.end());
        return joinRows(fewer);
    }
    const Piece& top = graph_.pieces[parts.front()];
    const Range rows = top.rows.hull(graph_.pieces[parts.back()].rows);
    const PieceIndex whole = addPiece(top.tensor, rows, top.channels, top.width, Call::JoinRows);
    addCall(Call::JoinRows, parts, whole);
    for (const PieceIndex part : parts) {
        const Piece& piece = graph_.pieces[part];
        const bool endsAligned = part == parts.back() || piece.bytes == piece.rowBytes * piece.rows.count();
        if (part != copied && endsAligned && sliceIsView(whole, piece.rows)) {
            placeInside(part, whole, (piece.rows.begin - rows.begin) * piece.rowBytes);
        }
    }
    return whole;
}

PieceIndex PieceMaker::joinChannels(std::span<const PieceIndex> parts) {
    const Piece& first = graph_.pieces[parts.front()];
    const PieceIndex whole =
        addPiece(first.tensor, first.rows, first.channels.hull(graph_.pieces[parts.back()].channels),
                 first.width, Call::JoinChannels);
    addCall(Call::JoinChannels, parts, whole);
    return whole;
}

}  // namespace arenascope::tiling
