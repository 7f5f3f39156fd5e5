#pragma once

// The instruction sets that Highway compiles our vector code for; include this before Highway. A build for
// this processor has only its own and the wider ones. Tiles need vectors whose length is known when
// compiling.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))

// GCC 12 warns about the undefined vectors in its own AVX-512 headers.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif
