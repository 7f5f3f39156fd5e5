#pragma once

#include "core/ir/operands.h"

namespace arenascope {

/// A shape for each of some tensors; nothing where only a run can tell.
using KnownShapes = std::vector<std::optional<Shape>>;

/// How far the shapes that follow from a tensor can be held against the file's.
enum class Trust : std::int8_t {
    AsInFile,
    Guessed,  ///< It rests on what may be a placeholder, left by an operator that we do not know.
    Changed,  ///< It differs from the file's.
};

/// Dimension 0 of the entry graph's inputs, in the file and as asked for.
struct BatchChange {
    std::int32_t from = 1;
    std::int32_t to = 1;
};

/// The file says that some dimension is not fixed.
bool hasFreeDimension(const Tensor& tensor);

/// Converters write an empty shape, or a free dimension, for what they do not know.
bool hasPlaceholderShape(const Tensor& tensor);

/// The shapes of the outputs of an operator that calls no subgraph: from its rule where that can tell them,
/// else from the file where that can be believed. The outputs still have the file's shapes, and `trust` is
/// the weakest of the inputs'. Fails where the file contradicts itself.
KnownShapes resultShapes(const Operands& operands, Trust trust, BatchChange batch);

}  // namespace arenascope
