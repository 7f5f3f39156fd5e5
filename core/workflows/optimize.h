#pragma once

#include "core/planning/plan.h"

namespace arenascope {

struct Optimization {
    PlanPtr before;
    PlanPtr after;   ///< What the stock runtime makes of `model`.
    ModelPtr model;  ///< Read back from the new bytes. The original itself if nothing is gained.
    std::int64_t movedOperators = 0;
    bool addsOfflinePlan = false;
    /// A custom operator may rely on its offline plan, so nothing was tried.
    bool boundToItsOffsets = false;

    [[nodiscard]] bool changesModel() const { return after != before; }
};

/// The same model for less memory on the unmodified runtime: its operators reordered and, where the runtime
/// reads one, with an offline plan, which --overlap and --keep-input then apply to. It needs more than the
/// original only to keep the inputs, or where the original's own plan has a fault.
Optimization optimizeModel(const ModelPtr& model, const PlanOptions& options,
                           const std::stop_token& stop = {});

}  // namespace arenascope
