#include "core/model_file/building/network.h"
#include "core/planning/search/plan_model.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

/// Each outcome here was seen on TFLite Micro 90b983c2b with CMSIS-NN 4ab83cc3c on emulated cores, or for
/// ESP-NN read in its source.
class KernelFaultsTest : public QObject {
    Q_OBJECT

    using enum ElementType;
    using enum OpCode;

    /// "right", "wrong" or "stops".
    static QString outcomeOn(Cpu cpu, const ModelBuilder& model) {
        const PlanPtr plan = planModel(model.build(ModelFormat::Tflite),
                                       {.device = {.cpu = cpu}, .budget = {.ram = 9000000_B}});
        if (fitsBudget(*plan)) {
            return "right";
        }
        return plan->findings.front().kind == FindingKind::WrongArithmetic ? "wrong" : "stops";
    }

    static ModelBuilder layer(OpCode code, const Shape& input, const Shape& filter, std::int32_t stride,
                              Padding padding = Padding::Same) {
        Network net(1);
        const bool depthwise = code == DEPTHWISE_CONV_2D;
        OperatorOptions options{.padding = padding, .strideHeight = stride, .strideWidth = stride};
        options.depthMultiplier = depthwise ? filter.back() / input.back() : 1;
        net.builder.output(
            net.weighted("layer", code, net.input(input, Int8), filter, depthwise ? 3 : 0, options));
        return std::move(net.builder);
    }

    static ModelBuilder transposed(std::int32_t channels, const Shape& filter, const Shape& strides,
                                   const Shape& output, Padding padding) {
        ModelBuilder model;
        const Shape weights{4, filter[0], filter[1], channels};
        const std::vector<std::byte> zeros(static_cast<std::size_t>(elementCount(weights)));
        const Shape shape{1, output[0], output[1], 4};
        const TensorIndex input = model.input({1, 4, 4, channels}, Int8, {{0.5F}, {0}});
        const TensorIndex result = model.tensor(shape, Int8, {{0.5F}, {0}});
        model.add(
            {TRANSPOSE_CONV,
             {model.integers({4}, shape), model.constant(weights, Int8, zeros, {{0.5F}, {0}}), input},
             {result},
             {.present = true, .padding = padding, .strideHeight = strides[0], .strideWidth = strides[1]}});
        model.output(result);
        return model;
    }

    static ModelBuilder elementwise(OpCode code, const std::vector<Shape>& shapes, float scale,
                                    Quantization output) {
        ModelBuilder model;
        std::vector<TensorIndex> inputs;
        inputs.reserve(shapes.size());
        for (const Shape& shape : shapes) {
            inputs.push_back(model.input(shape, Int8, {{scale}, {0}}));
        }
        const TensorIndex result = model.apply(code, inputs, {.present = true});
        model[result].quantization = std::move(output);
        model.output(result);
        return model;
    }

private slots:
    void heliumGetsTheEndOfAStridedRowWrong() {
        const auto row = [](std::int32_t width, std::int32_t filter, std::int32_t stride, Padding padding) {
            const ModelBuilder model = layer(CONV_2D, {1, 1, width, 4}, {4, 1, filter, 4}, stride, padding);
            return outcomeOn(Cpu::CortexM4, model) + " " + outcomeOn(Cpu::CortexM55, model);
        };
        QCOMPARE(row(20, 5, 1, Padding::Same), "right right");
        QCOMPARE(row(20, 3, 2, Padding::Same), "right right");
        QCOMPARE(row(20, 5, 2, Padding::Same), "right wrong");
        QCOMPARE(row(20, 4, 1, Padding::Same), "right right");
        QCOMPARE(row(21, 5, 2, Padding::Valid), "right right");
        QCOMPARE(row(20, 5, 2, Padding::Valid), "right wrong");
        QCOMPARE(row(20, 2, 4, Padding::Valid), "right stops");
        QCOMPARE(outcomeOn(Cpu::CortexM55, layer(CONV_2D, {1, 2, 20, 4}, {4, 1, 5, 4}, 2)), "right");
        QCOMPARE(outcomeOn(Cpu::CortexM55, layer(DEPTHWISE_CONV_2D, {1, 1, 20, 1}, {1, 1, 2, 4}, 4)),
                 "stops");
    }

    void transposedConvolutionsMisplaceTheirRows() {
        const auto outcome = [](const ModelBuilder& model) { return outcomeOn(Cpu::CortexM4, model); };
        QCOMPARE(outcome(transposed(8, {3, 3}, {2, 2}, {8, 8}, Padding::Same)), "right");
        QCOMPARE(outcome(transposed(8, {4, 4}, {2, 2}, {8, 8}, Padding::Same)), "wrong");
        QCOMPARE(outcome(transposed(17, {4, 4}, {2, 2}, {8, 8}, Padding::Same)), "right");
        QCOMPARE(outcome(transposed(8, {6, 6}, {2, 2}, {8, 8}, Padding::Same)), "right");
        QCOMPARE(outcome(transposed(8, {2, 2}, {2, 2}, {7, 8}, Padding::Same)), "wrong");
        QCOMPARE(outcome(transposed(8, {1, 1}, {1, 3}, {4, 12}, Padding::Same)), "wrong");
        QCOMPARE(outcomeOn(Cpu::Host, transposed(8, {4, 4}, {2, 2}, {8, 8}, Padding::Same)), "right");
    }

    void groupsNeedABias() {
        ModelBuilder model = layer(CONV_2D, {1, 4, 4, 4}, {4, 3, 3, 2}, 1);
        QCOMPARE(outcomeOn(Cpu::CortexM4, model), "right");
        QCOMPARE(outcomeOn(Cpu::Esp32, model), "stops");
        model.graph().operators.front().inputs.pop_back();
        QCOMPARE(outcomeOn(Cpu::CortexM4, model), "wrong");
        QCOMPARE(outcomeOn(Cpu::Host, model), "right");
    }

    void longRowsOverflowSixteenBits() {
        QCOMPARE(outcomeOn(Cpu::CortexM4, layer(CONV_2D, {1, 1, 40000, 1}, {2, 1, 4, 1}, 4)), "right");
        QCOMPARE(outcomeOn(Cpu::CortexM4, layer(CONV_2D, {1, 1, 70000, 1}, {2, 1, 4, 1}, 4)), "wrong");
        QCOMPARE(outcomeOn(Cpu::CortexM55, layer(CONV_2D, {1, 1, 70000, 1}, {2, 1, 4, 1}, 4)), "right");
        const ModelBuilder depthwise = layer(DEPTHWISE_CONV_2D, {1, 1, 40000, 2}, {1, 1, 4, 2}, 4);
        QCOMPARE(outcomeOn(Cpu::CortexM4, depthwise), "wrong");
        QCOMPARE(outcomeOn(Cpu::CortexM55, depthwise), "right");
    }

    void extremesAndIdleTransposesGoWrong() {
        const auto maximum = [](const Shape& first, const Shape& second) {
            return outcomeOn(Cpu::CortexM0, elementwise(MAXIMUM, {first, second}, 0.5F, {{0.5F}, {0}}));
        };
        QCOMPARE(maximum({5, 4, 1, 1}, {5, 4, 3, 3}), "wrong");
        QCOMPARE(maximum({5, 1, 1, 3}, {5, 4, 3, 3}), "right");
        const auto transpose = [](Cpu cpu, const Shape& shape, const Shape& order) {
            ModelBuilder model;
            const TensorIndex input = model.input(shape, Int8, {{0.5F}, {0}});
            model.output(model.apply(
                TRANSPOSE, {input, model.integers({static_cast<std::int32_t>(order.size())}, order)}));
            return outcomeOn(cpu, model);
        };
        QCOMPARE(transpose(Cpu::CortexM4, {3, 4}, {1, 0}), "right");
        QCOMPARE(transpose(Cpu::CortexM4, {3, 4}, {0, 1}), "wrong");
        QCOMPARE(transpose(Cpu::CortexM4, {1, 17, 2, 7}, {0, 1, 2, 3}), "right");
        QCOMPARE(transpose(Cpu::CortexM55, {1, 17, 2, 7}, {0, 1, 2, 3}), "wrong");
    }

    void softmaxOverrunsItsScratchOnEspNn() {
        const auto softmax = [](Cpu cpu, const Shape& shape) {
            return outcomeOn(cpu, elementwise(SOFTMAX, {shape}, 0.1F, {{1.0F / 256}, {-128}}));
        };
        QCOMPARE(softmax(Cpu::Esp32, {3, 50}), "right");
        QCOMPARE(softmax(Cpu::Esp32, {1, 50, 7}), "right");
        QCOMPARE(softmax(Cpu::Esp32S3, {1, 7, 50}), "wrong");
        QCOMPARE(softmax(Cpu::CortexM4, {1, 7, 50}), "right");
    }

    void multipliersOutOfRangeAbort() {
        QCOMPARE(outcomeOn(Cpu::Host, elementwise(SOFTMAX, {{1, 4}}, 2e-8F, {{1.0F / 256}, {-128}})),
                 "right");
        QCOMPARE(outcomeOn(Cpu::Host, elementwise(SOFTMAX, {{1, 4}}, 1e-8F, {{1.0F / 256}, {-128}})),
                 "stops");
        QCOMPARE(outcomeOn(Cpu::Host, elementwise(ADD, {{4}, {4}}, 1, {{2e-6F}, {0}})), "right");
        QCOMPARE(outcomeOn(Cpu::Host, elementwise(ADD, {{4}, {4}}, 1, {{1.8e-6F}, {0}})), "stops");
    }
};

const Suite<KernelFaultsTest> kernelFaultsTest;

}  // namespace arenascope::testing

#include "kernel_faults_test.moc"
