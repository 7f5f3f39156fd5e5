#pragma once

#include <stop_token>

#include "core/planning/schedule.h"

namespace arenascope {

struct TilingRules {
    double mostExtraWork = 0;  ///< As a share of the model's multiply-adds.
    Bytes mostAddedFlash;
    bool overlap = false;
    bool keepInput = false;
    std::vector<OperatorIndex> order;  ///< To start from; empty for the file's.
    double effort = 1;                 ///< Scales the work that the search may do.
    bool isBrief = false;              ///< It ends within about three seconds, however large the network.
};

/// Is told the share of the search that is done, from 0 to 1.
using TilingProgress = std::function<void(double)>;

struct TiledModel {
    ModelPtr model;  ///< With its offline plan, and without which it may need more than the original.
    /// For each operator of its main graph, the original that it is a copy of; invalid for an added one.
    IndexedVector<OperatorIndex, OperatorIndex> sources;
    std::int64_t searchedInstructions = 0;  ///< See Rewrite.
    Bytes expectedGrowth;                   ///< Of the file, as the search saw it.
    std::int32_t rounds =
        0;  ///< If its last graph is the body of a loop that was added, how often that runs.
};

struct Tilings {
    std::vector<TiledModel> models;  ///< From the least work to the smallest arena.
    /// Goes on from those to the least work that gets the whole arena down to a target. May be empty.
    std::function<std::optional<TiledModel>(Bytes target)> cheapestWithin;
};

/// Tilings of a schedule's model for TFLite Micro on the schedule's device. The schedule is one without an
/// offline plan. The search is bounded by work and repeatable, and gives what it has when it is stopped. Its
/// own figures are estimates, so the caller plans the models.
Tilings searchTilings(const Schedule& schedule, const TilingRules& rules, const TilingProgress& progress,
                      const std::stop_token& stop);

}  // namespace arenascope
