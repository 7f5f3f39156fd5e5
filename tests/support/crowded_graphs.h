#pragma once

#include "core/ir/model.h"

/// Float networks in which thousands of tensors of many sizes are alive at once.
namespace arenascope::testing {

/// That many branches of two layers read one input, and one concatenation joins them.
ModelPtr parallelBranches(int branches, ModelFormat format = ModelFormat::Tflite);

/// A chain of that many layers, each of whose results is read again on the way back, as in a U-Net.
ModelPtr longLivedTensors(int tensors, ModelFormat format = ModelFormat::Tflite);

}  // namespace arenascope::testing
