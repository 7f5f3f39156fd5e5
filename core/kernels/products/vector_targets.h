#pragma once

// The instruction sets that Highway compiles our vector code for; include this before Highway. A build for
// this processor has just one of them. Tiles are sized for AVX2, and need vectors whose length is known when
// compiling.
#define HWY_DISABLED_TARGETS (~(HWY_AVX2 | HWY_SSE4 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))
