#include "core/kernels/portable/common.h"

/* It walks the output's gradient, g, beside a forward value, y. */
#define AS_GRADIENT(name, result)                                                                        \
    AS_KERNEL void name(const struct as_layer* layer, const struct as_call* call) {                      \
        const struct as_line along = as_loop(layer, layer->loops - 1);                                   \
        for (int32_t index = 0; index < layer->places[0]; ++index) {                                     \
            const struct as_line line = as_line_at(layer, index);                                        \
            for (int32_t at = 0; at < along.count; ++at) {                                               \
                const float g = ((const float*)call->input)[line.input + at * along.input];              \
                const float* y = (const float*)call->other + line.other + at * along.other;              \
                as_store(layer, call, (float*)call->output + line.output + at * along.output, (result)); \
                (void)y;                                                                                 \
            }                                                                                            \
        }                                                                                                \
    }

AS_GRADIENT(as_scaled_gradient, (g * layer->factor))

AS_GRADIENT(as_product_gradient, (g * *y))

AS_GRADIENT(as_quotient_gradient, g / *y)

/* For LOGISTIC and TANH, whose lowest value is the factor. */
AS_GRADIENT(as_sigmoid_gradient, (g * (*y - layer->factor) * (1 - *y)))

static inline int as_passes(const struct as_layer* layer, float value) {
    return value > layer->real_low && value < layer->real_high;
}

AS_KERNEL void as_pack_mask(const struct as_layer* layer, const struct as_call* call) {
    uint8_t* mask = call->output;
    for (int32_t at = 0; at < layer->output_channels; ++at) {
        const int bit = as_passes(layer, ((const float*)call->input)[at]) << at % 8;
        mask[at / 8] = (uint8_t)(at % 8 == 0 ? bit : mask[at / 8] | bit);
    }
}

/* These two take a gradient back through a ReLU, in place. */
AS_KERNEL void as_clip_by_mask(const struct as_layer* layer, const struct as_call* call) {
    for (int32_t at = 0; at < layer->output_channels; ++at) {
        if (!(((const uint8_t*)call->other)[at / 8] >> at % 8 & 1)) {
            ((float*)call->output)[at] = 0;
        }
    }
}

AS_KERNEL void as_clip_by_output(const struct as_layer* layer, const struct as_call* call) {
    for (int32_t at = 0; at < layer->output_channels; ++at) {
        if (!as_passes(layer, ((const float*)call->other)[at])) {
            ((float*)call->output)[at] = 0;
        }
    }
}

AS_KERNEL void as_softmax_gradient(const struct as_layer* layer, const struct as_call* call) {
    const int32_t classes = layer->input_channels;
    for (int32_t first = 0; first < layer->output_channels; first += classes) {
        const float* gradients = (const float*)call->input + first;
        const float* shares = (const float*)call->other + first;
        const float expected = as_dot_f32(0, gradients, shares, classes);
        for (int32_t at = 0; at < classes; ++at) {
            as_store(layer, call, (float*)call->output + first + at,
                     layer->factor * shares[at] * (gradients[at] - expected));
        }
    }
}
