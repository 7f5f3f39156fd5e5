/* What CMSIS-NN's kernels are told of one call: an image of just the rows that it reads, with the padding
 * that is left above them. */
struct as_cmsis_call {
    cmsis_nn_context context;
    cmsis_nn_tile stride, padding, dilation;
    cmsis_nn_activation activation;
    cmsis_nn_per_channel_quant_params scales;
    cmsis_nn_dims input, filter, bias, output;
};

static void as_describe(struct as_cmsis_call* it, const struct as_layer* layer, const struct as_call* call) {
    const struct as_axis* rows = &layer->rows;
    const struct as_axis* columns = &layer->columns;
    const int32_t top = call->first * rows->stride - rows->padding;
    const int32_t past = top + (call->count - 1) * rows->stride + (rows->filter - 1) * rows->dilation + 1;
    it->context = (cmsis_nn_context){call->scratch, 0};
    it->stride = (cmsis_nn_tile){columns->stride, rows->stride};
    it->padding = (cmsis_nn_tile){columns->padding, call->input_row - top};
    it->dilation = (cmsis_nn_tile){columns->dilation, rows->dilation};
    it->activation = (cmsis_nn_activation){layer->low, layer->high};
    it->scales = (cmsis_nn_per_channel_quant_params){(int32_t*)layer->multipliers, (int32_t*)layer->shifts};
    it->input = (cmsis_nn_dims){1, as_min(past, rows->input) - call->input_row, columns->input,
                                layer->input_channels};
    it->filter = (cmsis_nn_dims){1, rows->filter, columns->filter, layer->output_channels};
    it->bias = (cmsis_nn_dims){1, 1, 1, layer->output_channels};
    it->output = (cmsis_nn_dims){1, call->count, columns->output, layer->output_channels};
}

static cmsis_nn_conv_params as_describe_convolution(struct as_cmsis_call* it, const struct as_layer* layer,
                                                    const struct as_call* call) {
    as_describe(it, layer, call);
    it->filter.n = layer->output_channels;
    it->filter.c = layer->input_channels / layer->groups;
    return (cmsis_nn_conv_params){-layer->input.zero, layer->output.zero, it->stride,
                                  it->padding,        it->dilation,       it->activation};
}

static void as_cmsis_convolve(const struct as_layer* layer, const struct as_call* call) {
    struct as_cmsis_call it;
    const cmsis_nn_conv_params settings = as_describe_convolution(&it, layer, call);
    arm_convolve_s8(&it.context, &settings, &it.scales, &it.input, call->input, &it.filter, layer->weights,
                    &it.bias, layer->bias, NULL, &it.output, call->output);
}

static void as_cmsis_pointwise(const struct as_layer* layer, const struct as_call* call) {
    struct as_cmsis_call it;
    const cmsis_nn_conv_params settings = as_describe_convolution(&it, layer, call);
    it.context.buf = NULL;
    (it.stride.w == 1 && it.stride.h == 1 ? arm_convolve_1x1_s8_fast : arm_convolve_1x1_s8)(
        &it.context, &settings, &it.scales, &it.input, call->input, &it.filter, layer->weights, &it.bias,
        layer->bias, &it.output, call->output);
}

#define AS_CMSIS_DEPTHWISE(name, kernel)                                                               \
    static void name(const struct as_layer* layer, const struct as_call* call) {                       \
        struct as_cmsis_call it;                                                                       \
        as_describe(&it, layer, call);                                                                 \
        const cmsis_nn_dw_conv_params settings = {                                                     \
            -layer->input.zero, layer->output.zero, it.output.c / it.input.c, it.stride, it.padding,   \
            it.dilation,        it.activation};                                                        \
        kernel(&it.context, &settings, &it.scales, &it.input, call->input, &it.filter, layer->weights, \
               &it.bias, layer->bias, &it.output, call->output);                                       \
    }

AS_CMSIS_DEPTHWISE(as_cmsis_depthwise_3x3, arm_depthwise_conv_3x3_s8)

AS_CMSIS_DEPTHWISE(as_cmsis_depthwise_buffered, arm_depthwise_conv_s8_opt)

AS_CMSIS_DEPTHWISE(as_cmsis_depthwise, arm_depthwise_conv_s8)

/* The bias allows for the input's zero point, so it is also the sums that Helium's kernel wants. */
static void as_cmsis_dense(const struct as_layer* layer, const struct as_call* call) {
    const cmsis_nn_context sums = {(void*)layer->bias, 0};
    const cmsis_nn_fc_params settings = {0, 0, layer->output.zero, {layer->low, layer->high}};
    const cmsis_nn_dims input = {1, 1, 1, layer->input_channels};
    const cmsis_nn_dims filter = {layer->input_channels, 1, 1, layer->output_channels};
    const cmsis_nn_dims output = {1, 1, 1, layer->output_channels};
    if (layer->multipliers) {
        const cmsis_nn_per_channel_quant_params scales = {(int32_t*)layer->multipliers,
                                                          (int32_t*)layer->shifts};
        arm_fully_connected_per_channel_s8(&sums, &settings, &scales, &input, call->input, &filter,
                                           layer->weights, &output, layer->bias, &output, call->output);
    } else {
        const cmsis_nn_per_tensor_quant_params scale = {layer->output.multiplier, layer->output.shift};
        arm_fully_connected_s8(&sums, &settings, &scale, &input, call->input, &filter, layer->weights,
                               &output, layer->bias, &output, call->output);
    }
}

static void as_cmsis_max_pool(const struct as_layer* layer, const struct as_call* call) {
    struct as_cmsis_call it;
    as_describe(&it, layer, call);
    const cmsis_nn_pool_params settings = {it.stride, it.padding, it.activation};
    arm_max_pool_s8(&it.context, &settings, &it.input, call->input, &it.filter, &it.output, call->output);
}

static void as_cmsis_add(const struct as_layer* layer, const struct as_call* call) {
    const struct as_scale* x = &layer->input;
    const struct as_scale* y = &layer->other;
    arm_elementwise_add_s8(call->input, call->other, -x->zero, x->multiplier, x->shift, -y->zero,
                           y->multiplier, y->shift, 20, call->output, layer->output.zero,
                           layer->output.multiplier, layer->output.shift, layer->low, layer->high,
                           call->count * as_loop(layer, 2).count);
}

static void as_cmsis_multiply(const struct as_layer* layer, const struct as_call* call) {
    arm_elementwise_mul_s8(call->input, call->other, -layer->input.zero, -layer->other.zero, call->output,
                           layer->output.zero, layer->output.multiplier, layer->output.shift, layer->low,
                           layer->high, call->count * as_loop(layer, 2).count);
}
