#pragma once

#include <stdint.h>

/* How a window slides along the rows or the columns of an image. */
struct as_axis {
    int32_t input, output, filter, stride, dilation, padding;
};

/* A zero point, and the factor multiplier * 2^(shift - 31). */
struct as_scale {
    int32_t zero, multiplier, shift;
};

/* What a backward kernel does with a gradient: the last subtracts it, times the rate, from a weight. */
enum as_storing { AS_SET, AS_ADD, AS_DESCEND };

/* What a kernel knows of its layer. Each kernel reads some of these fields. */
struct as_layer {
    struct as_axis rows, columns;
    int32_t input_channels, output_channels, groups;
    int32_t loops; /* A kernel that walks has so many loops in `places`; see as_line_at. */
    /* For a resize: the input row of each output row, and then the same for columns. */
    const int32_t* places;
    const void* weights;
    const void* bias;
    const int32_t* multipliers; /* For each channel; if null, those of `output` serve all. */
    const int32_t* shifts;
    const void* constant_input; /* If not null, the operand lies there and not in the arena. */
    const void* constant_other;
    struct as_scale input, other, output;
    int32_t low, high; /* The fused activation, for int8 and for float32. */
    float real_low, real_high, factor;
    enum as_storing store;
};

struct as_training {
    float rate, beta1, beta2, epsilon;
    uint32_t number; /* Of the update, from 1. */
    float loss;      /* The sum over the samples so far. */
};

/* One call makes `count` rows of a layer's output, from row `first` on. */
struct as_call {
    const void* input; /* It starts with row `input_row` of the input. */
    const void* other;
    void* output;
    void* scratch;
    int32_t first, count, input_row;
    struct as_training* training;
};
