#pragma once

#include <set>

#include "core/planning/plan.h"
#include "core/planning/runtimes/shared_arena.h"

namespace arenascope {

/// More than any microcontroller holds. It bounds the work on pairs of models.
constexpr std::size_t mostFirmwareModels = 64;

/// A buffer that the firmware might expect to keep its value while another model runs, and that does not.
struct Overwrite {
    std::size_t model = 0;  ///< Like `by`, a position in `Firmware::plans`.
    BufferId buffer;        ///< An input, an output, or state that an offline plan has put in the head.
    std::vector<std::size_t> by;
};

/// An order of allocation, as positions in `Firmware::plans`.
struct ModelOrder {
    std::vector<std::size_t> models;
    Bytes requiredBytes;
};

/// One model or several on one device, which run one at a time. It lies above their plans and does not change
/// them.
struct Firmware {
    std::vector<PlanPtr> plans;  ///< In the order of allocation. Of several, none has a budget or a verdict.
    PlanOptions options;         ///< Those of the first plan, with the budget.
    std::optional<SharedArena> shared;  ///< Absent if the runtime gives each model memory of its own.
    ModelOrder bestOrder;               ///< The given one, unless another needs less.
    std::set<std::string> operators;

    // `judgedFirmware` works out the rest.
    Bytes requiredBytes;
    Bytes separateBytes;  ///< With an arena for each model.
    Bytes flashBytes;
    std::vector<Overwrite> overwrites;
    bool estimated = false;
    bool hasUnknownSizes = false;
    bool hasErrors = false;  ///< A plan has an error finding, or one model overwrites another's state.
    std::optional<Verdict> verdict;

    /// The plan of a firmware of one, whose sizes and verdict are the firmware's; otherwise null.
    [[nodiscard]] PlanPtr sole() const { return plans.size() == 1 ? plans.front() : nullptr; }
    /// "kws.tflite + vww.tflite".
    [[nodiscard]] std::string name() const;
    [[nodiscard]] Certainty certainty() const { return certaintyOf(estimated, hasUnknownSizes); }
    [[nodiscard]] bool fits() const { return verdict && verdict->fit == Fit::Fits; }
    [[nodiscard]] const std::string& nameOf(std::size_t model) const;
    [[nodiscard]] const Buffer& bufferOf(const Overwrite& overwrite) const;

    /// The model that must shrink before the firmware can.
    [[nodiscard]] std::size_t decidingModel() const;
};

using FirmwarePtr = std::shared_ptr<const Firmware>;

/// The plans must be for one runtime and one device.
Firmware makeFirmware(std::vector<PlanPtr> plans, const BudgetOptions& budget);

inline Firmware firmwareOf(const PlanPtr& plan) {
    return makeFirmware({plan}, plan->schedule.options.budget);
}

/// Adds up a firmware whose fields down to `operators` are filled in, and holds it against its budget.
Firmware judgedFirmware(Firmware firmware);

/// The types of all operators. TFLite Micro looks up those of every subgraph, even of one that never runs.
std::set<std::string> operatorTypesOf(const Schedule& schedule);

}  // namespace arenascope
