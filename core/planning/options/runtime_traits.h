#pragma once

#include "core/ir/training_graph.h"
#include "core/planning/options/plan_options.h"

namespace arenascope {

struct DeviceLog;
struct Finding;
struct LogComparison;
struct Plan;
struct Schedule;
struct SharedArena;

/// All that sets one runtime apart from another. Each runtime's folder fills in its own, and code elsewhere
/// reads these instead of asking for the runtime's name.
struct RuntimeTraits {
    Runtime runtime = Runtime::Ideal;

    /// The model has the shapes of one pass already, and the options have their defaults filled in. It reads
    /// neither the planner nor the budget.
    Schedule (*schedule)(const ModelPtr&, const PlanOptions&) = nullptr;
    /// Looks at the model as loaded, before its shapes are changed. May be null.
    std::optional<Finding> (*refusalOfFile)(const Model&, const Schedule&) = nullptr;
    /// The one arena of these plans' models, which start in this order on one device; one plan will do. Null
    /// if the runtime can neither share its arena nor split it.
    SharedArena (*shareArena)(std::span<const std::shared_ptr<const Plan>>) = nullptr;
    /// Holds a device's log against the plans, with their models, of all that share one arena, in the order
    /// of allocation. Null if we cannot read the runtime's logs.
    LogComparison (*compareLog)(std::span<const std::shared_ptr<const Plan>>, const DeviceLog&) = nullptr;
    /// Takes into the options what the runtime reads from the model's package or metadata. May be null.
    void (*takeFileSettings)(const Model&, PlanOptions&) = nullptr;

    bool ships = true;              ///< False for a yardstick, which nobody can put on a device.
    bool searchesSchedule = false;  ///< It is free to choose its operators' order and what to recompute.
    bool needsOperatingSystem = false;
    bool dependsOnCpu = false;
    bool hasKernelLibraries = false;   ///< Otherwise its sizes are the same with any vector instructions.
    std::vector<ModelFormat> formats;  ///< Those that it loads, its own first.
    bool loadsPackages = false;
    /// The alignment that it gives its buffers, whatever a user asks for. Null if that is the user's choice.
    Bytes (*fixedAlignment)(Mode) = nullptr;

    Planner ownPlanner = Planner::Optimal;
    std::vector<Planner> stockPlanners;  ///< Those that it ships with.
    /// Of the options that only some runtimes have, the flags of those that this one has.
    std::vector<std::string_view> options;

    std::optional<Bytes> largestArena;  ///< Where its own offsets overflow.
    bool emptyClaimsDisplace = false;   ///< See Problem.
    bool readsOfflinePlan = false;
    bool resizes = false;  ///< It takes input shapes other than the file's.
    /// The user allocates one block, which holds the planned arena and the parts "outside" it.
    bool hasOneBlock = false;
    bool placesBuffersInBanks = false;  ///< Single buffers may go to different banks, not only whole arenas.

    bool trains = false;
    bool trainsParts = false;      ///< It can train just a bias, or half of the weights.
    bool samplesOneByOne = false;  ///< A training batch changes no shape.
    bool readsTrainingConfig = false;
    BackwardRules backwardRules = BackwardRules::Minimal;
    /// The tensors that its checkpoints list, in their order. Null if they list every tensor by its index.
    std::vector<TensorIndex> (*checkpointTensors)(const Graph&) = nullptr;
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
