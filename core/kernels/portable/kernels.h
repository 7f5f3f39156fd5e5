#pragma once

/* The kernels of a generated program, in C99. `compile` copies those that a model needs out of this folder,
 * paragraph by paragraph, so a function holds no empty line and stands below those that it calls. Stepping
 * through a compiled plan runs the same code. */

#include <stddef.h>

#include "core/kernels/portable/layer.h"

/* A generated program defines this as `static`. */
#define AS_KERNEL

#ifdef __cplusplus
extern "C" {
#endif

#define PORTABLE_KERNEL(name, function) \
    void function(const struct as_layer* layer, const struct as_call* call);
#include "core/kernels/portable/kernels.inc"
#undef PORTABLE_KERNEL

int32_t as_reciprocal(int32_t fraction);
void as_shift_bytes(uint8_t* to, const uint8_t* from, size_t size);
uint32_t as_checksum(uint32_t sum, const void* bytes, size_t size);

#ifdef __cplusplus
}
#endif
