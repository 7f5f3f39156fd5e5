#pragma once

#include "core/ir/model.h"

// A tiled model says in the names of its new tensors what they are a part of, so that every viewer shows it:
// "rows 8 to 15, channels 0 to 7 of conv2 (op 3)".
namespace arenascope {

struct TilePart {
    struct Span {
        std::int32_t first = 0;
        std::int32_t last = 0;  ///< Included.
        bool operator==(const Span&) const = default;
    };

    std::string layer;  ///< A short name of the original tensor.
    OperatorIndex op;   ///< The operator of the original model that made it; invalid for an input or weights.
    std::optional<Span> rows;  ///< Absent if it has all.
    std::optional<Span> channels;
    bool padded = false;  ///< A border has been put around it.

    bool operator==(const TilePart&) const = default;

    /// "rows 8 to 15 of conv2".
    [[nodiscard]] std::string text() const;
};

std::string tileName(const TilePart& part);

/// Nothing for a name that `tileName` has not made.
std::optional<TilePart> parseTileName(std::string_view name);

/// The telling end of a converter's long tensor name.
std::string shortLayerName(std::string_view tensorName);

/// The layer in a converter's name for a tensor: "conv2d_1" for
/// "model/activation_1/Relu;model/conv2d_1/BiasAdd;model/conv2d_1/Conv2D".
std::string layerNameOf(std::string_view tensorName);

/// `part`, in terms of the first original if the tensor that it is cut from is itself a part.
TilePart partOfPart(std::string_view nameOfWhole, TilePart part);

/// For each tensor of a graph, what it is of the model before tiling. A tensor that was joined from parts has
/// neither rows nor channels. There is nothing for those that tiling left alone. An operator belongs with its
/// output.
IndexedVector<TensorIndex, std::optional<TilePart>> tilePartsOf(const Graph& graph);

}  // namespace arenascope
