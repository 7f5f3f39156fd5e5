#pragma once

#include <span>

#include "core/base/bytes.h"
#include "core/kernels/activation.h"
#include "core/planning/schedule.h"

namespace arenascope {

// A plan may keep less for a backward step than the fast kernels take. These convert, in the host's scratch.

/// A bit for each value, from the lowest of a byte on, that is set if the value lies inside the range.
void packMask(std::span<const float> values, ActivationRange<float> range, MutableData mask);
/// Values that lie inside the range exactly where the bits are set.
void unpackMask(ConstData mask, ActivationRange<float> range, std::span<float> values);

void narrowPositions(std::span<const std::int32_t> wide, MutableData narrow);
void widenPositions(ConstData narrow, std::span<std::int32_t> wide);

/// Fails for an operator that has no ReLU.
ActivationRange<float> maskedRangeOf(const Operator& op);

/// Whether the step's Argmax has one byte for each output, and not four.
bool keepsNarrowPositions(const Schedule& schedule, const Step& step);

}  // namespace arenascope
