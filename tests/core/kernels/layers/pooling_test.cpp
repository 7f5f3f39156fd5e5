#include "tests/support/layer_case.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class PoolingTest : public QObject {
    Q_OBJECT

    using enum ElementType;

    /// Windows of 2 x 2 at a stride of 2 over 3 x 3 values: they hold 4, 2, 2 and 1 of them.
    static LayerCase poolOf(OpCode code, ElementType type, const Values& values,
                            Activation activation = Activation::None) {
        LayerCase layer{.op = {.code = code,
                               .options = {.activation = activation,
                                           .strideHeight = 2,
                                           .strideWidth = 2,
                                           .filterHeight = 2,
                                           .filterWidth = 2}}};
        const Quantization quantization = type == Float32 ? Quantization() : Quantization{{0.5}, {0}};
        layer.addInput(type, {1, 3, 3, 1}, values, quantization);
        layer.output = {.type = type, .quantization = quantization};
        return layer;
    }

    const Values mixed{1, 2, -3, 20, 3, -4, 8, 7, -9};

private slots:
    void averagesWithoutThePadding() {
        QCOMPARE(poolOf(OpCode::AVERAGE_POOL_2D, Float32, mixed).forward(), (Values{6.5, -3.5, 7.5, -9}));
    }

    void roundsIntegerHalvesAwayFromZero() {
        for (const ElementType type : {Int8, Int16}) {
            QCOMPARE(poolOf(OpCode::AVERAGE_POOL_2D, type, mixed).forward(), (Values{7, -4, 8, -9}));
        }
        QCOMPARE(poolOf(OpCode::AVERAGE_POOL_2D, UInt8, {255, 255, 1, 255, 253, 2, 0, 0, 9}).forward(),
                 (Values{255, 2, 0, 9}));
    }

    void takesTheLargestAndThenTheActivation() {
        QCOMPARE(poolOf(OpCode::MAX_POOL_2D, Float32, mixed).forward(), (Values{20, -3, 8, -9}));
        QCOMPARE(poolOf(OpCode::MAX_POOL_2D, Int8, mixed, Activation::Relu6).forward(),
                 (Values{12, 0, 8, 0}));
    }

    void takesTheRootOfTheMeanSquare() {
        QCOMPARE(poolOf(OpCode::L2_POOL_2D, Float32, {2, -2, 1, 2, 2, 7, 0, 0, -3}).forward(),
                 (Values{2, 5, 0, 3}));
    }

    void sendsATieToTheFirstTap() {
        QCOMPARE(poolOf(OpCode::MAX_POOL_2D, Float32, Values(9, 1)).harness()->backward({1, 2, 3, 4}).front(),
                 (Values{1, 0, 2, 0, 0, 0, 3, 0, 4}));
    }

    void goesBackByTheArgmaxAndSkipsAnOverwrittenOne() {
        const auto harness = poolOf(OpCode::MAX_POOL_2D, Float32, mixed).harness();
        const KernelEntry& kernels = *kernelFor(OpCode::MAX_POOL_2D);
        alignas(64) std::array<std::byte, 256> workspace{};
        const std::vector<float> input(mixed.begin(), mixed.end());
        std::array<float, 4> output{};
        std::array<std::int32_t, 4> taps{};
        const MutableData argmax = std::as_writable_bytes(std::span(taps));
        kernels.prepareForward(harness->operands())
            .run({.inputs = std::array<ConstData, 1>{std::as_bytes(std::span(input))},
                  .outputs = std::array<MutableData, 1>{std::as_writable_bytes(std::span(output))},
                  .argmax = argmax,
                  .workspace = workspace});
        QCOMPARE(output, (std::array<float, 4>{20, -3, 8, -9}));

        const auto inputGradient = [&] {
            std::vector<float> gradient(9);
            kernels.prepareBackward(harness->operands())
                .run({.argmax = argmax,
                      .outputGradient = std::array<float, 4>{1, 2, 3, 4},
                      .inputGradients = std::array{GradientTarget{gradient}},
                      .workspace = workspace});
            return gradient;
        };
        QCOMPARE(inputGradient(), (std::vector<float>{0, 0, 2, 1, 0, 0, 3, 0, 4}));
        taps[1] = -5;
        taps[3] = 1;
        QCOMPARE(inputGradient(), (std::vector<float>{0, 0, 0, 1, 0, 0, 3, 0, 0}));
    }
};

const Suite<PoolingTest> poolingTest;

}  // namespace arenascope::testing

#include "pooling_test.moc"
