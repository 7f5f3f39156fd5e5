#pragma once

#include "core/ir/model.h"

namespace arenascope::what_if {

/// Removes the QUANTIZE after a float input and the DEQUANTIZE before a float output. False if there is none.
bool dropFloatEnds(Model& model, GraphIndex entry);

/// Gives the graph the types that full integer quantisation would: int8 activations, int8 weights with a
/// scale for each channel, and int32 biases. False if it has no float tensor.
bool quantizeToInt8(Model& model, GraphIndex entry);

}  // namespace arenascope::what_if
