/* A whole application around a generated program. From the root of the checkout:
 *
 *     arenascope compile sample_models/int8.tflite --input-rows -o net.c
 *     cc -O2 -I. examples/compiled/main.c net.c -lm -o classify
 */
#include <stdio.h>

#include "net.h"

/* This is all the RAM that the network needs, besides a little stack. */
_Alignas(16) static uint8_t arena[NET_ARENA_SIZE];

/* Stands in for a camera. It draws stripes, so the whole picture never exists. */
static void read_rows(void* context, int first, int count, void* rows) {
    const int stripe = *(const int*)context;
    NET_INPUT0_TYPE* value = rows;
    for (int row = first; row < first + count; ++row) {
        const float brightness = row / stripe % 2 == 0 ? 0.75F : -0.75F;
        for (int at = 0; at < NET_INPUT0_ELEMENTS / NET_INPUT0_ROWS; ++at) {
            *value++ = (NET_INPUT0_TYPE)(brightness / NET_INPUT0_SCALE + NET_INPUT0_ZERO_POINT);
        }
    }
}

int main(void) {
    int stripe = 8;
    net_init(arena);
    net_run(arena, read_rows, &stripe);

    const NET_OUTPUT0_TYPE* scores = net_output(arena, 0);
    int best = 0;
    for (int index = 1; index < NET_OUTPUT0_ELEMENTS; ++index) {
        best = scores[index] > scores[best] ? index : best;
    }
    printf("class %d, with a score of %.2f, in an arena of %d bytes\n", best,
           NET_OUTPUT0_SCALE * (float)(scores[best] - NET_OUTPUT0_ZERO_POINT), NET_ARENA_SIZE);
    return 0;
}
