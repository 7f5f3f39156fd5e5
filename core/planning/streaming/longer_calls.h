#pragma once

#include <stop_token>

#include "core/planning/streaming/row_problem.h"

namespace arenascope {

/// Joins calls of the same layer wherever that saves time and the order still fits `room`. The joins that
/// save most get the room first.
RowOrder withLongerCalls(const RowProblem& problem, RowOrder order, Bytes room, const std::stop_token& stop);

}  // namespace arenascope
