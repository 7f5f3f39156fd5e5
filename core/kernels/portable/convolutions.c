#include "core/kernels/portable/common.h"

static inline uint32_t as_dot_s8(uint32_t sum, const int8_t* input, const int8_t* weights, int32_t count,
                                 int32_t zero) {
    const int8_t* end = input + count;
    for (; end - input >= 4; input += 4, weights += 4) {
        sum += (uint32_t)((input[0] - zero) * weights[0] + (input[1] - zero) * weights[1] +
                          (input[2] - zero) * weights[2] + (input[3] - zero) * weights[3]);
    }
    while (input != end) {
        sum += (uint32_t)((*input++ - zero) * *weights++);
    }
    return sum;
}

AS_KERNEL void as_convolve_s8(const struct as_layer* layer, const struct as_call* call) {
    const int32_t depth = layer->input_channels / layer->groups;
    const int32_t down = layer->rows.dilation * layer->columns.input * layer->input_channels;
    const int32_t across = layer->columns.dilation * layer->input_channels;
    const int32_t filter_row = layer->columns.filter * depth;
    const int32_t in_group = layer->output_channels / layer->groups;
    int8_t* output = call->output;
    for (int32_t pixel = 0; pixel < call->count * layer->columns.output; ++pixel) {
        const struct as_window window = as_window_at(layer, call, pixel);
        const int32_t run = as_taps_in_run(layer, window);
        for (int32_t channel = 0; channel < layer->output_channels; ++channel) {
            const int8_t* input = (const int8_t*)call->input + window.input;
            const int8_t* weights = (const int8_t*)layer->weights +
                                    channel * layer->rows.filter * filter_row + window.tap * depth;
            uint32_t sum = ((const uint32_t*)layer->bias)[channel];
            for (int32_t y = 0; y < window.rows; ++y) {
                for (int32_t x = 0; x < window.columns; x += run) {
                    sum = as_dot_s8(sum, input + channel / in_group * depth + y * down + x * across,
                                    weights + y * filter_row + x * depth, run * depth, layer->input.zero);
                }
            }
            *output++ = as_channel_s8(layer, sum, channel);
        }
    }
}

AS_KERNEL void as_convolve_f32(const struct as_layer* layer, const struct as_call* call) {
    const int32_t depth = layer->input_channels / layer->groups;
    const int32_t down = layer->rows.dilation * layer->columns.input * layer->input_channels;
    const int32_t across = layer->columns.dilation * layer->input_channels;
    const int32_t filter_row = layer->columns.filter * depth;
    const int32_t in_group = layer->output_channels / layer->groups;
    float* output = call->output;
    for (int32_t pixel = 0; pixel < call->count * layer->columns.output; ++pixel) {
        const struct as_window window = as_window_at(layer, call, pixel);
        const int32_t run = as_taps_in_run(layer, window);
        for (int32_t channel = 0; channel < layer->output_channels; ++channel) {
            const float* input = (const float*)call->input + window.input;
            const float* weights =
                (const float*)layer->weights + channel * layer->rows.filter * filter_row + window.tap * depth;
            float sum = 0;
            for (int32_t y = 0; y < window.rows; ++y) {
                for (int32_t x = 0; x < window.columns; x += run) {
                    sum = as_dot_f32(sum, input + channel / in_group * depth + y * down + x * across,
                                     weights + y * filter_row + x * depth, run * depth);
                }
            }
            *output++ = as_clamped_f32(layer, sum + ((const float*)layer->bias)[channel]);
        }
    }
}

AS_KERNEL void as_depthwise_s8(const struct as_layer* layer, const struct as_call* call) {
    const int32_t channels = layer->output_channels;
    const int32_t down = layer->rows.dilation * layer->columns.input * layer->input_channels;
    const int32_t across = layer->columns.dilation * layer->input_channels;
    const int32_t filter_row = layer->columns.filter * channels;
    const int32_t copies = channels / layer->input_channels;
    const int32_t zero = layer->input.zero;
    const int8_t* input = call->input;
    const int8_t* weights = layer->weights;
    int8_t* output = call->output;
    for (int32_t pixel = 0; pixel < call->count * layer->columns.output; ++pixel) {
        const struct as_window window = as_window_at(layer, call, pixel);
        for (int32_t channel = 0; channel < channels; ++channel) {
            uint32_t sum = ((const uint32_t*)layer->bias)[channel];
            for (int32_t y = 0; y < window.rows; ++y) {
                const int8_t* values = input + window.input + channel / copies + y * down;
                const int8_t* factors = weights + window.tap * channels + channel + y * filter_row;
                for (int32_t x = 0; x < window.columns; ++x) {
                    sum += (uint32_t)((values[x * across] - zero) * factors[x * channels]);
                }
            }
            *output++ = as_channel_s8(layer, sum, channel);
        }
    }
}

AS_KERNEL void as_depthwise_f32(const struct as_layer* layer, const struct as_call* call) {
    const int32_t channels = layer->output_channels;
    const int32_t down = layer->rows.dilation * layer->columns.input * layer->input_channels;
    const int32_t across = layer->columns.dilation * layer->input_channels;
    const int32_t filter_row = layer->columns.filter * channels;
    const int32_t copies = channels / layer->input_channels;
    const float* input = call->input;
    const float* weights = layer->weights;
    float* output = call->output;
    for (int32_t pixel = 0; pixel < call->count * layer->columns.output; ++pixel) {
        const struct as_window window = as_window_at(layer, call, pixel);
        for (int32_t channel = 0; channel < channels; ++channel) {
            float sum = 0;
            for (int32_t y = 0; y < window.rows; ++y) {
                const float* values = input + window.input + channel / copies + y * down;
                const float* factors = weights + window.tap * channels + channel + y * filter_row;
                for (int32_t x = 0; x < window.columns; ++x) {
                    sum += values[x * across] * factors[x * channels];
                }
            }
            *output++ = as_clamped_f32(layer, sum + ((const float*)layer->bias)[channel]);
        }
    }
}

/* The input positions that reach one output position of a transposed convolution. The first lies under `tap`,
 * and each next one a stride of taps earlier. */
struct as_sources {
    int32_t first, count, tap;
};

static inline struct as_sources as_sources_at(const struct as_axis* axis, int32_t position) {
    const int32_t padded = position + axis->padding;
    struct as_sources sources;
    sources.first = as_max(padded - axis->filter + axis->stride, 0) / axis->stride;
    sources.count = as_min(padded / axis->stride + 1, axis->input) - sources.first;
    sources.tap = padded - sources.first * axis->stride;
    return sources;
}

AS_KERNEL void as_transpose_convolve_s8(const struct as_layer* layer, const struct as_call* call) {
    const int32_t depth = layer->input_channels;
    int8_t* output = call->output;
    for (int32_t pixel = 0; pixel < call->count * layer->columns.output; ++pixel) {
        const struct as_sources rows =
            as_sources_at(&layer->rows, call->first + pixel / layer->columns.output);
        const struct as_sources columns = as_sources_at(&layer->columns, pixel % layer->columns.output);
        for (int32_t channel = 0; channel < layer->output_channels; ++channel) {
            uint32_t sum = ((const uint32_t*)layer->bias)[channel];
            for (int32_t y = 0; y < rows.count; ++y) {
                const int32_t source =
                    (rows.first + y - call->input_row) * layer->columns.input + columns.first;
                const int32_t tap = (channel * layer->rows.filter + rows.tap - y * layer->rows.stride) *
                                        layer->columns.filter +
                                    columns.tap;
                for (int32_t x = 0; x < columns.count; ++x) {
                    sum = as_dot_s8(sum, (const int8_t*)call->input + (source + x) * depth,
                                    (const int8_t*)layer->weights + (tap - x * layer->columns.stride) * depth,
                                    depth, layer->input.zero);
                }
            }
            *output++ = as_channel_s8(layer, sum, channel);
        }
    }
}

AS_KERNEL void as_transpose_convolve_f32(const struct as_layer* layer, const struct as_call* call) {
    const int32_t depth = layer->input_channels;
    float* output = call->output;
    for (int32_t pixel = 0; pixel < call->count * layer->columns.output; ++pixel) {
        const struct as_sources rows =
            as_sources_at(&layer->rows, call->first + pixel / layer->columns.output);
        const struct as_sources columns = as_sources_at(&layer->columns, pixel % layer->columns.output);
        for (int32_t channel = 0; channel < layer->output_channels; ++channel) {
            float sum = 0;
            for (int32_t y = 0; y < rows.count; ++y) {
                const int32_t source =
                    (rows.first + y - call->input_row) * layer->columns.input + columns.first;
                const int32_t tap = (channel * layer->rows.filter + rows.tap - y * layer->rows.stride) *
                                        layer->columns.filter +
                                    columns.tap;
                for (int32_t x = 0; x < columns.count; ++x) {
                    sum = as_dot_f32(sum, (const float*)call->input + (source + x) * depth,
                                     (const float*)layer->weights + (tap - x * layer->columns.stride) * depth,
                                     depth);
                }
            }
            *output++ = as_clamped_f32(layer, sum + ((const float*)layer->bias)[channel]);
        }
    }
}

/* A dense layer takes its one input vector row by row, and keeps its sums in the scratch until the last row.
 * The bias allows for the input's zero point. */
AS_KERNEL void as_dense_s8(const struct as_layer* layer, const struct as_call* call) {
    const int32_t in_row = layer->input_channels / layer->rows.input;
    const uint32_t* earlier = call->first == 0 ? layer->bias : call->scratch;
    for (int32_t channel = 0; channel < layer->output_channels; ++channel) {
        const int8_t* weights =
            (const int8_t*)layer->weights + channel * layer->input_channels + call->first * in_row;
        const uint32_t sum = as_dot_s8(earlier[channel], call->input, weights, call->count * in_row, 0);
        if (call->first + call->count < layer->rows.input) {
            ((uint32_t*)call->scratch)[channel] = sum;
        } else {
            ((int8_t*)call->output)[channel] = as_channel_s8(layer, sum, channel);
        }
    }
}

AS_KERNEL void as_dense_f32(const struct as_layer* layer, const struct as_call* call) {
    const int32_t in_row = layer->input_channels / layer->rows.input;
    float* sums = call->scratch;
    for (int32_t channel = 0; channel < layer->output_channels; ++channel) {
        const float* weights =
            (const float*)layer->weights + channel * layer->input_channels + call->first * in_row;
        const float sum =
            as_dot_f32(call->first == 0 ? 0 : sums[channel], call->input, weights, call->count * in_row);
        if (call->first + call->count < layer->rows.input) {
            sums[channel] = sum;
        } else {
            ((float*)call->output)[channel] =
                as_clamped_f32(layer, sum + ((const float*)layer->bias)[channel]);
        }
    }
}
