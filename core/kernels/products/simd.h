#pragma once

// Highway, for the one instruction set that the build targets. It is slow to compile: no header includes
// this.

// Vectors whose length only the run knows cannot form arrays.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

#include <hwy/highway.h>

namespace arenascope {

namespace simd = hwy::HWY_NAMESPACE;

}  // namespace arenascope
