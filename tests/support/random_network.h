#pragma once

#include "core/ir/model.h"

namespace arenascope::testing {

/// A seeded tflite network of the layers that microcontrollers run, in the shapes that send kernel libraries
/// down their different paths: strides, dilation, both paddings, odd sizes, single rows, 1 x 1, grouped and
/// depthwise convolutions, pools, residuals, padding, slices, requantisation and dense layers. Three seeds in
/// four give int8, the fourth float. TFLite Micro runs them all, with reference kernels and with CMSIS-NN.
ModelPtr randomNetwork(std::uint32_t seed);

/// The same without int16, and with all else that a generated program takes: enlarging, broadcasting,
/// functions, splits, joins along any dimension, transposes and sums, on batches too, and with a second
/// output.
ModelPtr randomCompilableNetwork(std::uint32_t seed);

/// A small classifier of the layers that a generated program trains.
ModelPtr randomTrainableNetwork(std::uint32_t seed, bool hasInt8Backbone = false);

}  // namespace arenascope::testing
