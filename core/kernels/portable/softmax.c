#include "core/kernels/portable/common.h"

/* 1 / (1 + fraction), with 31 binary places: three Newton steps from 48/17 - 32/17 * half the denominator. */
AS_KERNEL int32_t as_reciprocal(int32_t fraction) {
    const int32_t half = (int32_t)(((uint32_t)fraction + 0x80000000U) / 2);
    int32_t estimate = 1515870810 + as_high_product(half, -1010580540);
    for (int step = 0; step < 3; ++step) {
        estimate += 4 * as_high_product(estimate, 0x20000000 - as_high_product(half, estimate));
    }
    return estimate < 0x40000000 ? 2 * estimate : INT32_MAX;
}

/* The weights are the exponentials, by the distance below the largest value. */
AS_KERNEL void as_softmax_s8(const struct as_layer* layer, const struct as_call* call) {
    const int32_t classes = layer->input_channels;
    const int32_t* exponentials = layer->weights;
    for (int32_t line = 0; line < call->count * layer->columns.output; ++line) {
        const int8_t* input = (const int8_t*)call->input + line * classes;
        int8_t* output = (int8_t*)call->output + line * classes;
        int32_t largest = INT8_MIN;
        uint64_t sum = 0;
        int32_t shift = 23;
        for (int32_t index = 0; index < classes; ++index) {
            largest = as_max(largest, input[index]);
        }
        for (int32_t index = 0; index < classes; ++index) {
            sum += (uint32_t)as_shift_right(exponentials[largest - input[index]], 12);
        }
        /* The largest value alone gives 2^19. */
        for (sum <<= 12; sum > UINT32_MAX; sum >>= 1) {
            ++shift;
        }
        const int32_t reciprocal = as_reciprocal((int32_t)(sum & INT32_MAX));
        for (int32_t index = 0; index < classes; ++index) {
            const int32_t share =
                as_high_product(reciprocal, exponentials[(uint8_t)(largest - input[index])]);
            output[index] =
                (int8_t)as_min((shift > 31 ? 0 : as_shift_right(share, shift)) + INT8_MIN, INT8_MAX);
        }
    }
}

AS_KERNEL void as_softmax_f32(const struct as_layer* layer, const struct as_call* call) {
    const int32_t classes = layer->input_channels;
    for (int32_t line = 0; line < call->count * layer->columns.output; ++line) {
        const float* input = (const float*)call->input + line * classes;
        float* output = (float*)call->output + line * classes;
        float largest = *input;
        float sum = 0;
        for (int32_t index = 0; index < classes; ++index) {
            largest = input[index] > largest ? input[index] : largest;
        }
        for (int32_t index = 0; index < classes; ++index) {
            output[index] = expf((input[index] - largest) * layer->factor);
            sum += output[index];
        }
        for (int32_t index = 0; index < classes; ++index) {
            output[index] /= sum;
        }
    }
}
