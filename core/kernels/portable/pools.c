#include "core/kernels/portable/common.h"

static inline int8_t as_mean_s8(const struct as_layer* layer, int32_t sum, int32_t count) {
    return as_clamped_s8(layer, (sum + (sum > 0 ? count : -count) / 2) / count);
}

static inline void as_pool_s8(const struct as_layer* layer, const struct as_call* call, int averages) {
    const int32_t channels = layer->input_channels;
    int8_t* output = call->output;
    for (int32_t pixel = 0; pixel < call->count * layer->columns.output; ++pixel) {
        const struct as_window window = as_window_at(layer, call, pixel);
        for (int32_t channel = 0; channel < channels; ++channel) {
            const int8_t* input = (const int8_t*)call->input + window.input + channel;
            int32_t result = averages ? 0 : INT8_MIN;
            for (int32_t y = 0; y < window.rows; ++y) {
                for (int32_t x = 0; x < window.columns; ++x) {
                    const int32_t value = input[(y * layer->columns.input + x) * channels];
                    result = averages ? result + value : as_max(result, value);
                }
            }
            *output++ = averages ? as_mean_s8(layer, result, as_max(window.rows * window.columns, 1))
                                 : as_clamped_s8(layer, result);
        }
    }
}

AS_KERNEL void as_max_pool_s8(const struct as_layer* layer, const struct as_call* call) {
    as_pool_s8(layer, call, 0);
}

AS_KERNEL void as_average_pool_s8(const struct as_layer* layer, const struct as_call* call) {
    as_pool_s8(layer, call, 1);
}

static inline void as_pool_f32(const struct as_layer* layer, const struct as_call* call, int averages) {
    const int32_t channels = layer->input_channels;
    float* output = call->output;
    for (int32_t pixel = 0; pixel < call->count * layer->columns.output; ++pixel) {
        const struct as_window window = as_window_at(layer, call, pixel);
        for (int32_t channel = 0; channel < channels; ++channel) {
            const float* input = (const float*)call->input + window.input + channel;
            float result = averages ? 0 : *input;
            for (int32_t y = 0; y < window.rows; ++y) {
                for (int32_t x = 0; x < window.columns; ++x) {
                    const float value = input[(y * layer->columns.input + x) * channels];
                    result = averages ? result + value : value > result ? value : result;
                }
            }
            *output++ =
                as_clamped_f32(layer, averages ? result / (float)(window.rows * window.columns) : result);
        }
    }
}

AS_KERNEL void as_max_pool_f32(const struct as_layer* layer, const struct as_call* call) {
    as_pool_f32(layer, call, 0);
}

AS_KERNEL void as_average_pool_f32(const struct as_layer* layer, const struct as_call* call) {
    as_pool_f32(layer, call, 1);
}

/* A total sees its input as [groups][rows.filter][columns.output][columns.filter][channels], and adds up over
 * the two filters. With several groups, a call makes some of them. With one, a call takes some rows of
 * `rows.stride` terms each, and the sums wait in the scratch until the last row. */
struct as_total {
    int32_t results, terms;
    int is_first, is_last;
};

static inline struct as_total as_total_of(const struct as_layer* layer, const struct as_call* call) {
    const int in_parts = layer->groups == 1;
    struct as_total total;
    total.results = (in_parts ? 1 : call->count) * layer->columns.output * layer->input_channels;
    total.terms = in_parts ? call->count * layer->rows.stride : layer->rows.filter;
    total.is_first = !in_parts || call->first == 0;
    total.is_last = !in_parts || call->first + call->count == layer->rows.input;
    return total;
}

static inline int32_t as_first_term(const struct as_layer* layer, int32_t result) {
    const int32_t pixel = result / layer->input_channels;
    const int32_t row = pixel / layer->columns.output * layer->rows.filter;
    return (row * layer->columns.output + pixel % layer->columns.output) * layer->columns.filter *
               layer->input_channels +
           result % layer->input_channels;
}

static inline void as_add_up_s8(const struct as_layer* layer, const struct as_call* call, int rescales) {
    const struct as_total total = as_total_of(layer, call);
    const int32_t count = layer->rows.filter * layer->columns.filter;
    const int32_t channels = layer->input_channels;
    const int32_t down = layer->columns.output * layer->columns.filter * channels;
    int32_t* sums = call->scratch;
    for (int32_t result = 0; result < total.results; ++result) {
        const int8_t* input = (const int8_t*)call->input + as_first_term(layer, result);
        int32_t sum = total.is_first ? 0 : sums[result];
        for (int32_t x = 0; x < layer->columns.filter; ++x) {
            for (int32_t y = 0; y < total.terms; ++y) {
                sum = (int32_t)((uint32_t)sum + (uint32_t)input[y * down + x * channels]);
            }
        }
        if (!total.is_last) {
            sums[result] = sum;
        } else {
            ((int8_t*)call->output)[result] =
                rescales ? as_output_s8(layer, (uint32_t)sum - (uint32_t)(layer->input.zero * count))
                         : as_mean_s8(layer, sum, count);
        }
    }
}

/* MEAN and SUM. */
AS_KERNEL void as_total_s8(const struct as_layer* layer, const struct as_call* call) {
    as_add_up_s8(layer, call, 1);
}

/* An average pool over a whole image, which rounds in another way. */
AS_KERNEL void as_average_s8(const struct as_layer* layer, const struct as_call* call) {
    as_add_up_s8(layer, call, 0);
}

AS_KERNEL void as_total_f32(const struct as_layer* layer, const struct as_call* call) {
    const struct as_total total = as_total_of(layer, call);
    const int32_t channels = layer->input_channels;
    const int32_t down = layer->columns.output * layer->columns.filter * channels;
    float* sums = call->scratch;
    for (int32_t result = 0; result < total.results; ++result) {
        const float* input = (const float*)call->input + as_first_term(layer, result);
        float sum = total.is_first ? 0 : sums[result];
        for (int32_t y = 0; y < total.terms; ++y) {
            for (int32_t x = 0; x < layer->columns.filter; ++x) {
                sum += input[y * down + x * channels];
            }
        }
        if (!total.is_last) {
            sums[result] = sum;
        } else {
            ((float*)call->output)[result] = as_clamped_f32(layer, sum / layer->factor);
        }
    }
}
