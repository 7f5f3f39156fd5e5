#pragma once

#include <math.h>
#include <string.h>

#include "core/kernels/portable/kernels.h"

static inline int32_t as_min(int32_t one, int32_t other) {
    return one < other ? one : other;
}

static inline int32_t as_max(int32_t one, int32_t other) {
    return one > other ? one : other;
}

/* left * right / 2^31, with halves rounded up. */
static inline int32_t as_high_product(int32_t left, int32_t right) {
    return (int32_t)(((int64_t)left * right + 0x40000000) >> 31);
}

/* value / 2^bits, with halves rounded away from zero. */
static inline int32_t as_shift_right(int32_t value, int32_t bits) {
    const int32_t mask = (int32_t)(((uint32_t)1 << bits) - 1);
    return (value >> bits) + ((value & mask) > (mask >> 1) + (value < 0));
}

/* It rounds twice, as TFLite does. Sums are unsigned, so that an overflow wraps. */
static inline int32_t as_scaled(uint32_t value, int32_t multiplier, int32_t shift) {
    return as_shift_right(as_high_product((int32_t)(value << as_max(shift, 0)), multiplier),
                          as_max(-shift, 0));
}

static inline int8_t as_clamped_s8(const struct as_layer* layer, int32_t value) {
    return (int8_t)as_min(as_max(value, layer->low), layer->high);
}

static inline float as_clamped_f32(const struct as_layer* layer, float value) {
    return value < layer->real_low ? layer->real_low : value > layer->real_high ? layer->real_high : value;
}

static inline int8_t as_stored(const struct as_layer* layer, uint32_t value, int32_t multiplier,
                               int32_t shift) {
    return as_clamped_s8(
        layer, (int32_t)((uint32_t)as_scaled(value, multiplier, shift) + (uint32_t)layer->output.zero));
}

static inline int8_t as_output_s8(const struct as_layer* layer, uint32_t value) {
    return as_stored(layer, value, layer->output.multiplier, layer->output.shift);
}

static inline int8_t as_channel_s8(const struct as_layer* layer, uint32_t sum, int32_t channel) {
    return layer->multipliers ? as_stored(layer, sum, layer->multipliers[channel], layer->shifts[channel])
                              : as_output_s8(layer, sum);
}

/* The part of an output pixel's window that lies inside the image. */
struct as_window {
    int32_t rows, columns;
    int32_t input; /* The element of the call's input under its first tap. */
    int32_t tap;   /* That tap's number in the filter. */
};

static inline int32_t as_taps_before(const struct as_axis* axis, int32_t distance) {
    return as_min(as_max((distance + axis->dilation - 1) / axis->dilation, 0), axis->filter);
}

static inline struct as_window as_window_at(const struct as_layer* layer, const struct as_call* call,
                                            int32_t pixel) {
    const struct as_axis* rows = &layer->rows;
    const struct as_axis* columns = &layer->columns;
    const int32_t top = (call->first + pixel / columns->output) * rows->stride - rows->padding;
    const int32_t left = pixel % columns->output * columns->stride - columns->padding;
    const int32_t above = as_taps_before(rows, -top);
    const int32_t before = as_taps_before(columns, -left);
    struct as_window window = {0, 0, 0, 0};
    window.columns = as_taps_before(columns, columns->input - left) - before;
    window.rows = window.columns > 0 ? as_taps_before(rows, rows->input - top) - above : 0;
    if (window.rows > 0) {
        const int32_t row = top + above * rows->dilation - call->input_row;
        window.input = (row * columns->input + left + before * columns->dilation) * layer->input_channels;
        window.tap = above * columns->filter + before;
    }
    return window;
}

/* A run of elements in up to three operands. */
struct as_line {
    int32_t count, input, other, output;
};

static inline struct as_line as_loop(const struct as_layer* layer, int32_t index) {
    const int32_t* loop = layer->places + 4 * index;
    const struct as_line line = {loop[0], loop[1], loop[2], loop[3]};
    return line;
}

/* Where a line of a walk starts. Loop 0 holds the lines in a row and the start of the first. The others hold
 * a count and three steps: loop 1 goes over the rows, and the last along a line. */
static inline struct as_line as_line_at(const struct as_layer* layer, int32_t index) {
    struct as_line line = as_loop(layer, 0);
    for (int32_t level = layer->loops - 2; level > 0; --level) {
        const struct as_line loop = as_loop(layer, level);
        const int32_t position = index % loop.count;
        index /= loop.count;
        line.input += position * loop.input;
        line.other += position * loop.other;
        line.output += position * loop.output;
    }
    return line;
}

static inline float as_dot_f32(float sum, const float* input, const float* weights, int32_t count) {
    for (const float* end = input + count; input != end;) {
        sum += *input++ * *weights++;
    }
    return sum;
}

/* Without groups and dilation, a row of a window is one run of values. */
static inline int32_t as_taps_in_run(const struct as_layer* layer, struct as_window window) {
    return layer->groups == 1 && layer->columns.dilation == 1 ? window.columns : 1;
}

/* A backward kernel's input is the gradient of its layer's output, and its output another gradient. One on
 * images makes `count` whole images. */
static inline void as_store(const struct as_layer* layer, const struct as_call* call, float* at,
                            float gradient) {
    if (layer->store == AS_DESCEND) {
        *at -= call->training->rate * gradient;
    } else {
        *at = layer->store == AS_ADD ? *at + gradient : gradient;
    }
}
