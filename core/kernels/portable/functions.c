#include "core/kernels/portable/common.h"

/* The weights are the result for each byte. A row of this and the other functions of one value has
 * `output_channels` elements. */
AS_KERNEL void as_look_up(const struct as_layer* layer, const struct as_call* call) {
    const uint8_t* table = layer->weights;
    const uint8_t* input = call->input;
    uint8_t* output = call->output;
    for (const uint8_t* end = input + call->count * layer->output_channels; input != end;) {
        *output++ = table[*input++];
    }
}

/* To int8 or uint8. Adding just under a half rounds as roundf does. */
AS_KERNEL void as_quantize(const struct as_layer* layer, const struct as_call* call) {
    const float* input = call->input;
    uint8_t* output = call->output;
    for (const float* end = input + call->count * layer->output_channels; input != end;) {
        const float scaled = *input++ / layer->factor;
        const float bounded = scaled > layer->real_high  ? layer->real_high
                              : scaled > layer->real_low ? scaled
                                                         : layer->real_low;
        *output++ =
            (uint8_t)((int32_t)(bounded + (bounded < 0 ? -0.49999997F : 0.49999997F)) + layer->output.zero);
    }
}

#define AS_FUNCTION(name, type, result)                                             \
    AS_KERNEL void name(const struct as_layer* layer, const struct as_call* call) { \
        const int32_t count = call->count * layer->output_channels;                 \
        for (int32_t at = 0; at < count; ++at) {                                    \
            const type x = ((const type*)call->input)[at];                          \
            ((float*)call->output)[at] = (result);                                  \
        }                                                                           \
    }

AS_FUNCTION(as_dequantize_s8, int8_t, (float)(x - layer->input.zero) * layer->factor)

AS_FUNCTION(as_dequantize_u8, uint8_t, (float)(x - layer->input.zero) * layer->factor)

AS_FUNCTION(as_clamp_f32, float, as_clamped_f32(layer, x))

AS_FUNCTION(as_leaky_relu_f32, float, x > 0 ? x : layer->factor * x)

AS_FUNCTION(as_logistic_f32, float, 1 / (1 + expf(-x)))

AS_FUNCTION(as_tanh_f32, float, tanhf(x))

AS_FUNCTION(as_hard_swish_f32, float, as_clamped_f32(layer, x + 3) * x / 6)

AS_FUNCTION(as_elu_f32, float, x < 0 ? expf(x) - 1 : x)

AS_FUNCTION(as_gelu_f32, float, (1 + erff(0.70710678F * x)) * x / 2)

AS_FUNCTION(as_approximate_gelu_f32, float, (1 + tanhf(0.79788456F * (x + 0.044715F * x * x * x))) * x / 2)

AS_FUNCTION(as_exp_f32, float, expf(x))

AS_FUNCTION(as_log_f32, float, logf(x))

AS_FUNCTION(as_sqrt_f32, float, sqrtf(x))

AS_FUNCTION(as_rsqrt_f32, float, 1 / sqrtf(x))

AS_FUNCTION(as_abs_f32, float, fabsf(x))

AS_FUNCTION(as_negate_f32, float, -x)

AS_FUNCTION(as_square_f32, float, (x * x))

AS_FUNCTION(as_floor_f32, float, floorf(x))

AS_FUNCTION(as_ceil_f32, float, ceilf(x))

AS_FUNCTION(as_round_f32, float, nearbyintf(x))
