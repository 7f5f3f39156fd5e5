#pragma once

#include "core/planning/runtimes/schedule_builder.h"
#include "core/planning/schedule.h"
#include "core/planning/streaming/row_problem.h"

namespace arenascope {

/// The steps of an order, with a buffer for each state of each window, pinned to its place. The variables lie
/// at the bottom of the arena, and the windows in the `room` above them.
Schedule scheduleOfRows(const ModelPtr& model, const PlanOptions& options, const RowProblem& problem,
                        const RowOrder& order, Bytes room);

/// The same steps as the start of a training pass, for a program with no variables that reads all of its
/// inputs. Gives the buffers of the program's inputs and outputs.
Routine addFrozenRows(ScheduleBuilder& builder, const RowProblem& problem, const RowOrder& order, Bytes room);

/// What the program's variables take of its arena.
Bytes variableBytesOf(const RowProgram& program);

}  // namespace arenascope
