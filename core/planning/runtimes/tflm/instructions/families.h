#pragma once

#include "core/planning/runtimes/tflm/instructions/tally.h"
#include "core/planning/runtimes/tflm/kernels/preparation.h"

namespace arenascope::tflm {

// Each of these tallies an operator of its family, and is false for any other.

/// The int8 operators that CMSIS-NN has a kernel for.
bool tallyCmsisNn(Tally& tally, const Preparation& kernel);
/// The reference kernels of the layers and the reductions, for int8 and float32.
bool tallyLayer(Tally& tally, const Preparation& kernel);
/// The reference kernels that go element by element, for int8 and float32.
bool tallyElementwise(Tally& tally, const Preparation& kernel);
/// QUANTIZE and DEQUANTIZE.
bool tallyConversion(Tally& tally, const Preparation& kernel);
/// The reference kernels that only move elements, of any type.
bool tallyCopy(Tally& tally, const Preparation& kernel);
/// Resource variables, and the counters of loops.
bool tallyBookkeeping(Tally& tally, const Preparation& kernel);

/// Of a convolution or a pool; for TRANSPOSE_CONV, of the convolution that it transposes. Unlike
/// `windowGeometry` it never fails.
WindowGeometry windowsOf(const Preparation& kernel);

/// The elements in the dimensions before `axis`. A negative axis counts from the end.
std::int64_t elementsBefore(const Tensor* tensor, std::int32_t axis);

/// The values of a constant of indexes; empty for any other tensor.
std::vector<double> indexesIn(const Tensor* tensor);

/// The inputs of a binary operator differ in shape, so that it works out coordinates for each element.
bool broadcasts(const Preparation& kernel);

}  // namespace arenascope::tflm
