#include "core/kernels/portable/common.h"

/* Walks two broadcast inputs, whose values are x and y. */
#define AS_COMBINATION(name, type, result)                                                \
    AS_KERNEL void name(const struct as_layer* layer, const struct as_call* call) {       \
        const struct as_line along = as_loop(layer, layer->loops - 1);                    \
        for (int32_t index = 0; index < call->count * layer->places[0]; ++index) {        \
            const struct as_line line = as_line_at(layer, index);                         \
            for (int32_t at = 0; at < along.count; ++at) {                                \
                const type x = ((const type*)call->input)[line.input + at * along.input]; \
                const type y = ((const type*)call->other)[line.other + at * along.other]; \
                ((type*)call->output)[line.output + at] = (result);                       \
            }                                                                             \
        }                                                                                 \
    }

/* On the scale that both inputs share, with `bits` more of precision. */
static inline uint32_t as_common(const struct as_scale* scale, int32_t stored, int32_t bits) {
    return (uint32_t)as_scaled((uint32_t)(stored - scale->zero) << bits, scale->multiplier, scale->shift);
}

static inline int8_t as_squared_s8(const struct as_layer* layer, uint32_t difference) {
    return as_output_s8(layer, difference * difference);
}

/* The other input's multiplier serves the negative values. */
static inline int8_t as_sloped_s8(const struct as_layer* layer, int32_t value, int32_t slope) {
    return value >= 0
               ? as_output_s8(layer, (uint32_t)value)
               : as_stored(layer, (uint32_t)(value * slope), layer->other.multiplier, layer->other.shift);
}

AS_COMBINATION(as_add_s8, int8_t,
               as_output_s8(layer, as_common(&layer->input, x, 20) + as_common(&layer->other, y, 20)))

AS_COMBINATION(as_subtract_s8, int8_t,
               as_output_s8(layer, as_common(&layer->input, x, 20) - as_common(&layer->other, y, 20)))

AS_COMBINATION(as_multiply_s8, int8_t,
               as_output_s8(layer, (uint32_t)((x - layer->input.zero) * (y - layer->other.zero))))

AS_COMBINATION(as_maximum_s8, int8_t, x > y ? x : y)

AS_COMBINATION(as_minimum_s8, int8_t, x < y ? x : y)

AS_COMBINATION(as_prelu_s8, int8_t, as_sloped_s8(layer, x - layer->input.zero, y - layer->other.zero))

AS_COMBINATION(as_squared_difference_s8, int8_t,
               as_squared_s8(layer, as_common(&layer->input, x, 7) - as_common(&layer->other, y, 7)))

AS_COMBINATION(as_add_f32, float, as_clamped_f32(layer, x + y))

AS_COMBINATION(as_subtract_f32, float, as_clamped_f32(layer, x - y))

AS_COMBINATION(as_multiply_f32, float, as_clamped_f32(layer, (x * y)))

AS_COMBINATION(as_divide_f32, float, as_clamped_f32(layer, x / y))

AS_COMBINATION(as_maximum_f32, float, x > y ? x : y)

AS_COMBINATION(as_minimum_f32, float, x < y ? x : y)

AS_COMBINATION(as_prelu_f32, float, x >= 0 ? x : x * y)

AS_COMBINATION(as_squared_difference_f32, float, (x - y) * (x - y))
