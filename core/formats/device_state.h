#pragma once

#include "core/ir/training_values.h"
#include "core/planning/schedule.h"

namespace arenascope {

// What a generated program's NAME_save gives: lines of text that end with an empty one, the number of
// updates, the values of `stateBuffersOf`, and a checksum of all that. Numbers have 32 bits, little end
// first.

constexpr std::uint32_t stateChecksumStart = 2166136261U;

/// It names the model's file and what is trained, so it is the same for every plan of that training.
std::string stateHeaderOf(const Schedule& schedule);
/// By rising tensor index, each weight with its moments.
std::vector<BufferId> stateBuffersOf(const Schedule& schedule);

bool isDeviceState(ConstData file);
/// The training that the state belongs to. Refuses another model's.
PlanOptions optionsOfState(const Model& model, ConstData file);
Optimizer optimizerOfState(ConstData file);
/// Refuses a state that is damaged, or that belongs to another model or other options.
Checkpoint parseDeviceState(const Schedule& schedule, ConstData file);

}  // namespace arenascope
