#pragma once

#include "core/planning/checking/lifetimes.h"
#include "core/planning/plan.h"

// A WHILE copies each loop value from its input to its output, into the condition and the body, and back from
// the body's result. If some of these buffers are exactly the same bytes, those copies change nothing, and
// TFLite Micro skips them. That is how a loop can pass a large tensor around at the cost of one.
namespace arenascope {

/// Fills Buffer::loopValue. Without a model, what the buffers have already is kept.
void markLoopValues(Schedule& schedule, const Lifetimes& lifetimes);

/// The two hold one loop value and are the same bytes, which is safe.
bool shareLoopValue(const Plan& plan, BufferId one, BufferId other);

/// It is the same bytes as the output of its WHILE, and is not that output.
bool liesOnItsLoopValue(const Plan& plan, BufferId buffer);

}  // namespace arenascope
