#pragma once

#include "core/ir/training_graph.h"
#include "core/planning/options/plan_options.h"

namespace arenascope {

/// The facts that set one runtime apart from another. Code reads these instead of asking for its name.
struct RuntimeTraits {
    Runtime runtime = Runtime::Ideal;
    bool ships = true;              ///< False for a yardstick, which nobody can put on a device.
    bool searchesSchedule = false;  ///< It is free to choose its operators' order and what to recompute.
    /// Its plan is written out as a program. The schedule then suits the budget, and fixes the offsets.
    bool generatesCode = false;
    bool needsOperatingSystem = false;
    bool dependsOnCpu = false;
    bool hasKernelLibraries = false;   ///< Otherwise its sizes are the same with any vector instructions.
    std::vector<ModelFormat> formats;  ///< Those that it loads, its own first.
    bool loadsPackages = false;
    /// The alignment that it gives its buffers, whatever a user asks for. Empty if that is the user's choice.
    std::map<Mode, Bytes> fixedAlignment;
    Planner ownPlanner = Planner::Optimal;
    std::vector<Planner> stockPlanners;  ///< Those that it ships with.
    /// Of the options that only some runtimes have, the flags of those that this one has.
    std::vector<std::string_view> options;
    std::vector<std::string_view> lacks;  ///< The flags of options that all other runtimes have.

    std::optional<Bytes> largestArena;  ///< Where its own offsets overflow.
    bool emptyClaimsDisplace = false;   ///< See Problem.
    bool readsOfflinePlan = false;      ///< A model's file can tell it where each tensor goes.
    bool ignoresNames = false;  ///< It reads no names and no signatures, so a file can be stripped of them.
    bool resizes = false;       ///< It takes input shapes other than the file's.
    /// The user allocates one block, which holds the planned arena and the parts "outside" it.
    bool hasOneBlock = false;
    bool placesBuffersInBanks = false;  ///< Single buffers may go to different banks, not only whole arenas.

    bool trains = false;
    bool trainsParts = false;      ///< It can train just a bias, or half of the weights.
    bool samplesOneByOne = false;  ///< A training batch changes no shape.
    bool readsTrainingConfig = false;
    BackwardRules backwardRules = BackwardRules::Minimal;
};

/// In the order of `Runtime`, which is also the order in which a model's default runtime is looked for.
const std::vector<RuntimeTraits>& allRuntimes();

const RuntimeTraits& traitsOf(Runtime runtime);
/// Those of the options' runtime. A list of buffers has none, and gets the yardstick's.
const RuntimeTraits& traitsOf(const PlanOptions& options);

/// Whether the runtime needs the same memory on both devices.
bool givesSameSizes(const RuntimeTraits& runtime, Device one, const Device& other);

/// The planner that the options name. Otherwise the runtime's own, or `optimal` if overlaps are wanted.
Planner plannerOf(const PlanOptions& options);

/// Whether the runtime as it ships plans as these options say. Their defaults must have been filled in.
bool isStock(const PlanOptions& options);

}  // namespace arenascope
