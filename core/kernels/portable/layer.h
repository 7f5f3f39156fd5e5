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

/* What a kernel knows of its layer. Each kernel reads some of these fields. */
struct as_layer {
    struct as_axis rows, columns;
    int32_t input_channels, output_channels, groups;
    int32_t loops; /* A kernel that walks has so many loops in `places`; see as_line_at. */
    const int32_t*
        places; /* For a resize: the input row of each output row, and then the same for columns. */
    const void* weights;
    const void* bias;
    const int32_t* multipliers; /* For each channel; if null, those of `output` serve all. */
    const int32_t* shifts;
    const void* constant_input; /* If not null, the operand lies there and not in the arena. */
    const void* constant_other;
    struct as_scale input, other, output;
    int32_t low, high; /* The fused activation, for int8 and for float32. */
    float real_low, real_high, factor;
};

/* One call makes `count` rows of a layer's output, from row `first` on. */
struct as_call {
    const void* input; /* It starts with row `input_row` of the input. */
    const void* other;
    void* output;
    void* scratch;
    int32_t first, count, input_row;
};
