#pragma once

#include "core/model_file/model_edit.h"

namespace arenascope {

// Each works on the selected graph of an edit whose shapes have been inferred, and tells how many operators
// or patterns it has done away with.

/// `original` is what the edit began with. The graphs of the composites that have gone are added to
/// `inlined`.
std::int64_t inlineComposites(ModelEdit& edit, const Model& original, std::set<GraphIndex>& inlined);

/// With `fixesShapes`, the shape of a tensor counts as a constant.
std::int64_t foldConstants(ModelEdit& edit, bool fixesShapes);

std::int64_t cancelTransposes(ModelEdit& edit, bool fixesShapes);

std::int64_t replaceTileUpsampling(ModelEdit& edit);

}  // namespace arenascope
