#include "core/kernels/portable/common.h"

static inline int32_t as_image_size(const struct as_layer* layer) {
    return layer->rows.input * layer->columns.input * layer->input_channels;
}

/* A pixel's window, for pixels that are counted through all images. */
static inline struct as_window as_window_in_batch(const struct as_layer* layer, const struct as_call* call,
                                                  int32_t pixel) {
    const int32_t pixels = layer->rows.output * layer->columns.output;
    struct as_window window = as_window_at(layer, call, pixel % pixels);
    window.input += pixel / pixels * as_image_size(layer);
    return window;
}

static inline int32_t as_pixels_in(const struct as_layer* layer, const struct as_call* call) {
    return call->count * layer->rows.output * layer->columns.output;
}

/* Where the weights of one output channel and one tap start. */
static inline int32_t as_weight_at(const struct as_layer* layer, int is_depthwise, int32_t channel,
                                   int32_t tap) {
    const int32_t taps = layer->rows.filter * layer->columns.filter;
    return is_depthwise ? tap * layer->output_channels + channel
                        : (channel * taps + tap) * (layer->input_channels / layer->groups);
}

/* It adds to the input's gradient. After a ReLU, about half of the output's is 0. */
static inline void as_spread_by_weights(const struct as_layer* layer, const struct as_call* call,
                                        int is_depthwise) {
    const int32_t depth = layer->input_channels / layer->groups;
    const int32_t in_group = layer->output_channels / layer->groups;
    const int32_t down = layer->rows.dilation * layer->columns.input * layer->input_channels;
    const int32_t across = layer->columns.dilation * layer->input_channels;
    const int32_t next_tap = as_weight_at(layer, is_depthwise, 0, 1);
    const float* gradients = call->input;
    for (int32_t pixel = 0; pixel < as_pixels_in(layer, call); ++pixel) {
        const struct as_window window = as_window_in_batch(layer, call, pixel);
        const int32_t run = is_depthwise ? 1 : as_taps_in_run(layer, window);
        for (int32_t channel = 0; channel < layer->output_channels; ++channel) {
            const float gradient = *gradients++;
            const float* filter =
                (const float*)layer->weights + as_weight_at(layer, is_depthwise, channel, window.tap);
            float* corner = (float*)call->output + window.input + channel / in_group * depth;
            for (int32_t y = 0; y < window.rows && gradient != 0; ++y) {
                for (int32_t x = 0; x < window.columns; x += run) {
                    const float* weights = filter + (y * layer->columns.filter + x) * next_tap;
                    float* sums = corner + y * down + x * across;
                    for (const float* end = weights + run * depth; weights != end;) {
                        *sums++ += gradient * *weights++;
                    }
                }
            }
        }
    }
}

AS_KERNEL void as_convolve_back(const struct as_layer* layer, const struct as_call* call) {
    as_spread_by_weights(layer, call, 0);
}

AS_KERNEL void as_depthwise_back(const struct as_layer* layer, const struct as_call* call) {
    as_spread_by_weights(layer, call, 1);
}

/* The output positions whose tap lies inside the image, and the input position under the first. */
struct as_meeting {
    int32_t first, count, input;
};

static inline struct as_meeting as_meeting_of(const struct as_axis* axis, int32_t tap) {
    const int32_t shift = axis->padding - tap * axis->dilation;
    struct as_meeting meeting;
    meeting.first = as_max((shift + axis->stride - 1) / axis->stride, 0);
    meeting.count =
        as_min((axis->input + shift + axis->stride - 1) / axis->stride, axis->output) - meeting.first;
    meeting.input = meeting.first * axis->stride - shift;
    return meeting;
}

/* Adds to `sums` the gradients of 1 or 4 neighbouring weights, over all pixels. The other input is the
 * layer's. */
static inline void as_meet(const struct as_layer* layer, const struct as_call* call,
                           const struct as_meeting* rows, const struct as_meeting* columns, int32_t channel,
                           int32_t source, int width, float* sums) {
    const int32_t across = layer->columns.stride * layer->input_channels;
    const int32_t channels = layer->output_channels;
    for (int32_t line = 0; line < call->count * rows->count && columns->count > 0; ++line) {
        const int32_t image = line / rows->count;
        const int32_t y = line % rows->count;
        const float* gradients =
            (const float*)call->input +
            ((image * layer->rows.output + rows->first + y) * layer->columns.output + columns->first) *
                channels +
            channel;
        const float* values =
            (const float*)call->other +
            ((image * layer->rows.input + rows->input + y * layer->rows.stride) * layer->columns.input +
             columns->input) *
                layer->input_channels +
            source;
        for (int32_t x = 0; x < columns->count; ++x) {
            const float gradient = gradients[x * channels];
            sums[0] += gradient * values[x * across];
            if (width == 4) {
                sums[1] += gradient * values[x * across + 1];
                sums[2] += gradient * values[x * across + 2];
                sums[3] += gradient * values[x * across + 3];
            }
        }
    }
}

/* Each gradient is complete before it is stored, so a weight can take it at once. */
static inline void as_gather_for_weights(const struct as_layer* layer, const struct as_call* call,
                                         int is_depthwise) {
    const int32_t depth = layer->input_channels / layer->groups;
    for (int32_t tap = 0; tap < layer->rows.filter * layer->columns.filter; ++tap) {
        const struct as_meeting rows = as_meeting_of(&layer->rows, tap / layer->columns.filter);
        const struct as_meeting columns = as_meeting_of(&layer->columns, tap % layer->columns.filter);
        for (int32_t channel = 0; channel < layer->output_channels; ++channel) {
            const int32_t source = channel / (layer->output_channels / layer->groups) * depth;
            float* weights = (float*)call->output + as_weight_at(layer, is_depthwise, channel, tap);
            int32_t at = 0;
            for (; at + 4 <= depth; at += 4) {
                float sums[4] = {0, 0, 0, 0};
                as_meet(layer, call, &rows, &columns, channel, source + at, 4, sums);
                as_store(layer, call, weights + at, sums[0]);
                as_store(layer, call, weights + at + 1, sums[1]);
                as_store(layer, call, weights + at + 2, sums[2]);
                as_store(layer, call, weights + at + 3, sums[3]);
            }
            for (; at < depth; ++at) {
                float sums[4] = {0, 0, 0, 0};
                as_meet(layer, call, &rows, &columns, channel, source + at, 1, sums);
                as_store(layer, call, weights + at, sums[0]);
            }
        }
    }
}

AS_KERNEL void as_filter_gradient(const struct as_layer* layer, const struct as_call* call) {
    as_gather_for_weights(layer, call, 0);
}

AS_KERNEL void as_depthwise_filter_gradient(const struct as_layer* layer, const struct as_call* call) {
    as_gather_for_weights(layer, call, 1);
}

/* For a dense layer of one vector. */
AS_KERNEL void as_outer_product(const struct as_layer* layer, const struct as_call* call) {
    const int32_t depth = layer->input_channels;
    const float rate = layer->store == AS_DESCEND ? -call->training->rate : 1;
    for (int32_t channel = 0; channel < layer->output_channels; ++channel) {
        const float gradient = rate * ((const float*)call->input)[channel];
        const float* values = call->other;
        float* sums = (float*)call->output + channel * depth;
        if (layer->store == AS_SET) {
            memset(sums, 0, (size_t)depth * sizeof *sums);
        }
        for (const float* end = values + depth; gradient != 0 && values != end;) {
            *sums++ += gradient * *values++;
        }
    }
}

AS_KERNEL void as_bias_gradient(const struct as_layer* layer, const struct as_call* call) {
    const int32_t channels = layer->output_channels;
    const int32_t count = as_pixels_in(layer, call) * channels;
    for (int32_t channel = 0; channel < channels; ++channel) {
        float sum = 0;
        for (int32_t at = channel; at < count; at += channels) {
            sum += ((const float*)call->input)[at];
        }
        as_store(layer, call, (float*)call->output + channel, sum);
    }
}

static inline int32_t as_element_under(const struct as_layer* layer, struct as_window window, int32_t tap) {
    return window.input +
           (tap / window.columns * layer->columns.input + tap % window.columns) * layer->input_channels;
}

/* The first of the window's taps with the largest value. */
static inline int32_t as_largest_tap(const struct as_layer* layer, struct as_window window,
                                     const float* channel) {
    float largest = channel[window.input];
    int32_t found = 0;
    for (int32_t y = 0; y < window.rows; ++y) {
        for (int32_t x = 0; x < window.columns; ++x) {
            const float value =
                channel[window.input + (y * layer->columns.input + x) * layer->input_channels];
            if (value > largest) {
                largest = value;
                found = y * window.columns + x;
            }
        }
    }
    return found;
}

AS_KERNEL void as_find_positions(const struct as_layer* layer, const struct as_call* call) {
    uint8_t* positions = call->output;
    for (int32_t pixel = 0; pixel < as_pixels_in(layer, call); ++pixel) {
        const struct as_window window = as_window_in_batch(layer, call, pixel);
        for (int32_t channel = 0; channel < layer->input_channels; ++channel) {
            *positions++ = (uint8_t)as_largest_tap(layer, window, (const float*)call->input + channel);
        }
    }
}

/* The pools add to their input's gradient. The other input is the positions, or else the pool's own input. */
static inline void as_spread_to_largest(const struct as_layer* layer, const struct as_call* call,
                                        int has_positions) {
    for (int32_t pixel = 0, at = 0; pixel < as_pixels_in(layer, call); ++pixel) {
        const struct as_window window = as_window_in_batch(layer, call, pixel);
        for (int32_t channel = 0; channel < layer->input_channels; ++channel, ++at) {
            const int32_t tap = has_positions
                                    ? ((const uint8_t*)call->other)[at] % (window.rows * window.columns)
                                    : as_largest_tap(layer, window, (const float*)call->other + channel);
            ((float*)call->output)[as_element_under(layer, window, tap) + channel] +=
                ((const float*)call->input)[at];
        }
    }
}

AS_KERNEL void as_positions_back(const struct as_layer* layer, const struct as_call* call) {
    as_spread_to_largest(layer, call, 1);
}

AS_KERNEL void as_max_pool_back(const struct as_layer* layer, const struct as_call* call) {
    as_spread_to_largest(layer, call, 0);
}

AS_KERNEL void as_average_pool_back(const struct as_layer* layer, const struct as_call* call) {
    for (int32_t pixel = 0; pixel < as_pixels_in(layer, call); ++pixel) {
        const struct as_window window = as_window_in_batch(layer, call, pixel);
        const float share = 1 / (float)(window.rows * window.columns);
        const float* gradients = (const float*)call->input + pixel * layer->input_channels;
        for (int32_t tap = 0; tap < window.rows * window.columns; ++tap) {
            float* sums = (float*)call->output + as_element_under(layer, window, tap);
            for (int32_t channel = 0; channel < layer->input_channels; ++channel) {
                sums[channel] += share * gradients[channel];
            }
        }
    }
}
