#pragma once

#include "core/ir/model.h"

namespace arenascope {

/// The keys or the values of one layer.
struct CachePart {
    enum Update : std::int8_t {
        InPlace,   ///< ATTENTION writes the new rows into it.
        Returned,  ///< An output is the same cache with the new rows in it.
        Appended,  ///< An output ends with the new rows, or is only those.
    };

    TensorIndex tensor;    ///< An input of the graph, or a variable.
    TensorIndex returned;  ///< An output of the graph; invalid if it changes in place.
    Update update = InPlace;
    std::size_t axis = 1;  ///< The one that counts tokens.
    std::int32_t layer = 0;
    bool holdsValues = false;
};

/// A graph of a language model with a key-value cache, which is told by its structure.
///
///     cache ──> DYNAMIC_UPDATE_SLICE or CONCATENATION ──> an output, and on to a BATCH_MATMUL
///     cache <─> ATTENTION
struct Decoder {
    std::vector<CachePart> cache;  ///< By layer, the keys first.
    std::int32_t context = 0;      ///< The most tokens that attention looks at.
    std::int32_t tokens = 1;       ///< Those that one run takes.

    // Inputs of the graph. Each is invalid if the graph has none.
    TensorIndex tokenIds;
    std::vector<TensorIndex> positions;
    std::vector<TensorIndex> masks;
    TensorIndex cosines;
    TensorIndex sines;

    std::vector<TensorIndex> maskConstants;   ///< Those with a value for each token of the context.
    std::vector<TensorIndex> positionTables;  ///< Constants with a row for each position.

    [[nodiscard]] std::int32_t layers() const { return cache.back().layer + 1; }
};

/// Nothing for a graph without a cache.
std::optional<Decoder> decoderOf(const Graph& graph);

}  // namespace arenascope
