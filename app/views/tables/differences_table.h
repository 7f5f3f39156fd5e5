#pragma once

#include "app/widgets/table_model.h"
#include "core/planning/analysis/comparison.h"

namespace arenascope {

/// An item for each of `comparison->buffers`.
TableContent differencesTable(const std::shared_ptr<const Comparison>& comparison);

}  // namespace arenascope
