#include "core/kernels/portable/common.h"

/* A loss compares `output_channels` predictions, p, with the other input, y. It adds their losses to the
 * training's, and writes their slopes times the factor. A sample has `input_channels` values. */
AS_KERNEL void as_squared_error(const struct as_layer* layer, const struct as_call* call) {
    for (int32_t at = 0; at < layer->output_channels; ++at) {
        const float error = ((const float*)call->input)[at] - ((const float*)call->other)[at];
        call->training->loss += error * error / (float)layer->input_channels;
        ((float*)call->output)[at] = 2 * error / (float)layer->input_channels * layer->factor;
    }
}

AS_KERNEL void as_cross_entropy(const struct as_layer* layer, const struct as_call* call) {
    for (int32_t at = 0; at < layer->output_channels; ++at) {
        const float p = as_clamped_f32(layer, ((const float*)call->input)[at]);
        const float y = ((const float*)call->other)[at];
        call->training->loss -= y * logf(p);
        ((float*)call->output)[at] = -y / p * layer->factor;
    }
}

/* Here `input_channels` counts the classes. */
AS_KERNEL void as_cross_entropy_of_logits(const struct as_layer* layer, const struct as_call* call) {
    const int32_t classes = layer->input_channels;
    for (int32_t first = 0; first < layer->output_channels; first += classes) {
        const float* p = (const float*)call->input + first;
        const float* y = (const float*)call->other + first;
        float largest = *p;
        float sum = 0;
        for (int32_t at = 0; at < classes; ++at) {
            largest = p[at] > largest ? p[at] : largest;
        }
        for (int32_t at = 0; at < classes; ++at) {
            sum += expf(p[at] - largest);
        }
        for (int32_t at = 0; at < classes; ++at) {
            call->training->loss += y[at] * (logf(sum) + (largest - p[at]));
            ((float*)call->output)[first + at] = (expf(p[at] - largest) / sum - y[at]) * layer->factor;
        }
    }
}

/* An optimizer's input is the gradient of its output, which is `output_channels` weights. */
AS_KERNEL void as_descend(const struct as_layer* layer, const struct as_call* call) {
    const float rate = call->training->rate;
    for (int32_t at = 0; at < layer->output_channels; ++at) {
        ((float*)call->output)[at] -= rate * ((const float*)call->input)[at];
    }
}

/* The layer's weights and bias point to its two moments, in the arena. */
AS_KERNEL void as_adam(const struct as_layer* layer, const struct as_call* call) {
    const struct as_training it = *call->training;
    const float rate =
        it.rate * sqrtf(1 - powf(it.beta2, (float)it.number)) / (1 - powf(it.beta1, (float)it.number));
    float* means = (float*)layer->weights;
    float* squares = (float*)layer->bias;
    for (int32_t at = 0; at < layer->output_channels; ++at) {
        const float gradient = ((const float*)call->input)[at];
        means[at] = it.beta1 * means[at] + (1 - it.beta1) * gradient;
        squares[at] = it.beta2 * squares[at] + (1 - it.beta2) * gradient * gradient;
        ((float*)call->output)[at] -= rate * means[at] / (sqrtf(squares[at]) + it.epsilon);
    }
}

/* FNV-1a. It guards a saved state against damage on its way. */
AS_KERNEL uint32_t as_checksum(uint32_t sum, const void* bytes, size_t size) {
    for (size_t at = 0; at < size; ++at) {
        sum = (sum ^ ((const uint8_t*)bytes)[at]) * 16777619U;
    }
    return sum;
}
