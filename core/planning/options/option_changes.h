#pragma once

#include "core/devices/boards.h"
#include "core/planning/options/option.h"

namespace arenascope {

// A command refuses options that contradict each other. Where one choice is changed among many, as in the
// window or by a remedy, the latest choice wins, and the options that it rules out give way.

/// Whether the runtime has the option at all.
bool hasOption(Runtime runtime, const Option& option);

/// The alignment that the options' runtime keeps whatever they say, if it has one.
std::optional<Bytes> fixedAlignmentOf(const PlanOptions& options);

/// On that runtime with its own planner, less the options that it does not have.
PlanOptions onRuntime(PlanOptions options, Runtime runtime);

/// `current` is the runtime in use. If it cannot train, training moves to the yardstick.
PlanOptions withMode(PlanOptions options, Runtime current, Mode mode);

/// Trains `part` of one more operator, or with nothing stops training it. The others stay as in `trained`.
PlanOptions withTrained(PlanOptions options, TrainableOps trained, OperatorIndex op,
                        std::optional<TrainedPart> part);

/// With the setting that a finding names as its cure.
PlanOptions withCure(PlanOptions options, const OptionMention& cure);

/// Less what was measured on one model, for use with another.
PlanOptions forAnotherModel(PlanOptions options);

/// Less the board's usual SDK, if that lacks the CPU or the kernels: the user then builds in some other way.
DeviceOptions withSuitableSdk(DeviceOptions device);

/// The board's CPU, SDK and memory, wherever the options do not give their own.
PlanOptions onBoard(PlanOptions options, const Board& board);

/// The same for options as a user gave them, with the board that they name, if any. The path may be empty.
PlanOptions onNamedBoard(const PlanOptions& options, const Path& usersTable);

/// Less the CPU and the memory. The reserves stay, since they belong to the firmware.
PlanOptions withoutDevice(PlanOptions options);

/// Only the options that are first read at that stage.
PlanOptions optionsOfStage(const PlanOptions& options, Stage stage);

}  // namespace arenascope
