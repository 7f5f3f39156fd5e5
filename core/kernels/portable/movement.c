#include "core/kernels/portable/common.h"

/* It walks in bytes, and copies `input_channels` of them at each place. */
AS_KERNEL void as_copy(const struct as_layer* layer, const struct as_call* call) {
    const struct as_line along = as_loop(layer, layer->loops - 1);
    const size_t size = (size_t)layer->input_channels;
    for (int32_t index = 0; index < call->count * layer->places[0]; ++index) {
        const struct as_line line = as_line_at(layer, index);
        const uint8_t* input = (const uint8_t*)call->input + line.input;
        uint8_t* output = (uint8_t*)call->output + line.output;
        for (int32_t at = 0; at < along.count; ++at) {
            if (size == 1) {
                output[at * along.output] = input[at * along.input];
            } else {
                memmove(output + at * along.output, input + at * along.input, size);
            }
        }
    }
}

/* The weights are one element, of `input_channels` bytes. */
AS_KERNEL void as_fill(const struct as_layer* layer, const struct as_call* call) {
    const size_t size = (size_t)call->count * (size_t)layer->output_channels;
    uint8_t* output = call->output;
    if (layer->input_channels == 1) {
        memset(output, *(const uint8_t*)layer->weights, size);
        return;
    }
    for (size_t at = 0; at < size; at += sizeof(float)) {
        memcpy(output + at, layer->weights, sizeof(float));
    }
}

/* A pixel has `input_channels` bytes. */
AS_KERNEL void as_nearest(const struct as_layer* layer, const struct as_call* call) {
    const int32_t size = layer->input_channels;
    const int32_t* columns = layer->places + layer->rows.output;
    uint8_t* output = call->output;
    for (int32_t y = call->first; y < call->first + call->count; ++y) {
        const uint8_t* row =
            (const uint8_t*)call->input + (layer->places[y] - call->input_row) * layer->columns.input * size;
        for (int32_t x = 0; x < layer->columns.output; ++x, output += size) {
            memmove(output, row + columns[x] * size, (size_t)size);
        }
    }
}

/* The weights are the shares of the next row and the next column, in 1024ths. Where one is 0, that row or
 * column need not exist. */
AS_KERNEL void as_bilinear_s8(const struct as_layer* layer, const struct as_call* call) {
    const int32_t channels = layer->input_channels;
    const int32_t* shares = layer->weights;
    int8_t* output = call->output;
    for (int32_t pixel = 0; pixel < call->count * layer->columns.output; ++pixel) {
        const int32_t y = call->first + pixel / layer->columns.output;
        const int32_t x = layer->rows.output + pixel % layer->columns.output;
        const int8_t* above =
            (const int8_t*)call->input +
            ((layer->places[y] - call->input_row) * layer->columns.input + layer->places[x]) * channels;
        const int8_t* below = above + (shares[y] > 0 ? layer->columns.input * channels : 0);
        const int32_t next = shares[x] > 0 ? channels : 0;
        for (int32_t at = 0; at < channels; ++at) {
            const int32_t top = above[at] * (1024 - shares[x]) + above[at + next] * shares[x];
            const int32_t bottom = below[at] * (1024 - shares[x]) + below[at + next] * shares[x];
            *output++ = (int8_t)as_shift_right(top * (1024 - shares[y]) + bottom * shares[y], 20);
        }
    }
}

AS_KERNEL void as_bilinear_f32(const struct as_layer* layer, const struct as_call* call) {
    const int32_t channels = layer->input_channels;
    const float* shares = layer->weights;
    float* output = call->output;
    for (int32_t pixel = 0; pixel < call->count * layer->columns.output; ++pixel) {
        const int32_t y = call->first + pixel / layer->columns.output;
        const int32_t x = layer->rows.output + pixel % layer->columns.output;
        const float* above =
            (const float*)call->input +
            ((layer->places[y] - call->input_row) * layer->columns.input + layer->places[x]) * channels;
        const float* below = above + (shares[y] > 0 ? layer->columns.input * channels : 0);
        const int32_t next = shares[x] > 0 ? channels : 0;
        for (int32_t at = 0; at < channels; ++at) {
            const float top = above[at] * (1 - shares[x]) + above[at + next] * shares[x];
            const float bottom = below[at] * (1 - shares[x]) + below[at + next] * shares[x];
            *output++ = top * (1 - shares[y]) + bottom * shares[y];
        }
    }
}

/* As memmove, which small C libraries do byte by byte when it goes upwards. */
AS_KERNEL void as_shift_bytes(uint8_t* to, const uint8_t* from, size_t size) {
    for (uint32_t words[4]; to > from && size >= sizeof words;) {
        size -= sizeof words;
        memcpy(&words[0], from + size, 4);
        memcpy(&words[1], from + size + 4, 4);
        memcpy(&words[2], from + size + 8, 4);
        memcpy(&words[3], from + size + 12, 4);
        memcpy(to + size, &words[0], 4);
        memcpy(to + size + 4, &words[1], 4);
        memcpy(to + size + 8, &words[2], 4);
        memcpy(to + size + 12, &words[3], 4);
    }
    memmove(to, from, size);
}
