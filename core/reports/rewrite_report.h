#pragma once

#include "core/rewrite/rewrite_search.h"

namespace arenascope {

/// What `arenascope optimize` tells of the rewrite that it has chosen, verified and written to `file`.
/// `options` and `passes` are those that it was given.
std::string rewriteSummary(const Rewrites& rewrites, const PlanOptions& options, const Passes& passes,
                           const Path& file);

}  // namespace arenascope
