#pragma once

#include "core/ir/model.h"

namespace arenascope {

/// The model with caches and masks for so many tokens, in every graph that has a cache. Where constants fix
/// the length, they are changed too, and the result `needsExport`. Null if `entry` has that context already.
ModelPtr withContext(const Model& model, GraphIndex entry, std::int32_t context);

}  // namespace arenascope
