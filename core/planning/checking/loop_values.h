#pragma once

#include "core/planning/checking/lifetimes.h"

// A WHILE copies each loop value from its input to its output, into the condition and the body, and back from
// the body's result. If some of these buffers are exactly the same bytes, those copies change nothing, and
// TFLite Micro skips them. That is how a loop can pass a large tensor around at the cost of one.
namespace arenascope {

/// Without a model, what the buffers have already is kept.
void markLoopValues(Schedule& schedule, const Lifetimes& lifetimes);

}  // namespace arenascope
