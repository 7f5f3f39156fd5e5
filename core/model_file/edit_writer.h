#pragma once

#include "core/model_file/model_edit.h"

namespace arenascope {

/// The bytes of a file that holds `edited`. It ends with the original's bytes, and has new tables only for
/// the parts that differ from their sources.
std::string editedFile(const Model& original, const Model& edited,
                       const IndexedVector<GraphIndex, GraphSources>& sources);

}  // namespace arenascope
