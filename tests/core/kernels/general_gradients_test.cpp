#include "tests/support/kernel_cases.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class GeneralGradientsTest : public QObject {
    Q_OBJECT

    using enum OpCode;
    using enum ElementType;

    static constexpr double tolerance = 5e-3;
    static constexpr int rounds = 12;

    int pick(int least, int most) { return std::uniform_int_distribution(least, most)(random_); }

    Shape randomShape(int rank) {
        Shape shape(rank);
        std::ranges::generate(shape, [&] { return pick(2, 4); });
        return shape;
    }

    Shape broadcastable(const Shape& whole) {
        Shape shape(whole.begin() + pick(0, 1), whole.end());
        std::ranges::transform(shape, shape.begin(),
                               [&](std::int32_t size) { return pick(0, 2) == 0 ? 1 : size; });
        return shape;
    }

    /// The larger error of writing the gradients and of adding to them.
    static double errorOfBoth(KernelHarness& harness, const std::vector<std::size_t>& wanted) {
        return std::max(harness.gradientError({wanted}), harness.gradientError({wanted, true}));
    }

    double errorOfOperator(OpCode code, const std::vector<Given>& inputs, const OperatorOptions& options = {},
                           const std::vector<std::size_t>& wanted = {0}) {
        KernelHarness harness(singleOperator(code, inputs, options), random_());
        return errorOfBoth(harness, wanted);
    }

    /// Keeps a divisor away from zero, where finite differences say nothing.
    static void raiseInput(KernelHarness& harness, std::size_t slot) {
        Values values = harness.input(slot);
        std::ranges::transform(values, values.begin(), [](double value) { return value + 2; });
        harness.setInput(slot, values);
    }

    std::mt19937 random_{5};

private slots:
    void arithmeticWithBroadcastingAndActivations() {
        for (int round = 0; round < rounds; ++round) {
            for (const OpCode code : {ADD, SUB, MUL, DIV}) {
                const Shape whole = randomShape(pick(1, 3));
                const OperatorOptions options{.activation = static_cast<Activation>(round % 4)};
                KernelHarness harness(
                    singleOperator(code, {{broadcastable(whole)}, {broadcastable(whole)}}, options),
                    random_());
                if (code == DIV) {
                    raiseInput(harness, 1);
                }
                QCOMPARE_LT(errorOfBoth(harness, {0, 1}), tolerance);
                QCOMPARE_LT(errorOfBoth(harness, {static_cast<std::size_t>(round % 2)}), tolerance);
            }
        }
    }

    void arithmeticWithAConstant() {
        for (const OpCode code : {ADD, SUB, MUL, DIV}) {
            QCOMPARE_LT(errorOfOperator(code, {{{2, 3}}, {{3}, {2, -3, 0.5}}}), tolerance);
        }
    }

    void oneGradientMayLieInTheOutputs() {
        for (const OpCode code : {ADD, SUB, MUL, DIV}) {
            for (const std::size_t slot : {0U, 1U}) {
                KernelHarness harness(
                    singleOperator(code, {{{300}}, {{300}}}, {.activation = Activation::Relu}));
                raiseInput(harness, 1);
                const Values incoming = harness.input(0);
                QCOMPARE(harness.backward(incoming, {.wanted = {0, 1}, .inPlace = slot}),
                         harness.backward(incoming, {{0, 1}}));
            }
        }
        for (const OpCode code : {RELU, TANH, SQUEEZE}) {
            QCOMPARE_LT(KernelHarness(singleOperator(code, {{{1, 40}}})).gradientError({.inPlace = 0}),
                        tolerance);
        }
    }

    void aRepeatedInputGetsBothGradients() {
        for (const OpCode code : {ADD, SUB, MUL, CONCATENATION}) {
            ModelBuilder builder;
            const TensorIndex input = builder.input({3, 4});
            builder.apply(code, {input, input});
            KernelHarness harness(builder);
            QCOMPARE_LT(errorOfBoth(harness, {0, 1}), tolerance);
            if (code != CONCATENATION) {
                QCOMPARE_LT(harness.gradientError({.wanted = {0, 1}, .inPlace = 0}), tolerance);
            }
        }
    }

    void activations() {
        for (const OpCode code : {RELU, RELU6, RELU_N1_TO_1, RELU_0_TO_1, LOGISTIC, TANH}) {
            KernelHarness harness(singleOperator(code, {{{8}}}));
            harness.setInput(0, {-3, -0.7, -0.1, 0.2, 0.9, 1.5, 5.5, 7});
            QCOMPARE_LT(errorOfBoth(harness, {0}), tolerance);
        }
    }

    void smoothFunctions() {
        for (const OpCode code : {ABS, COS, ELU, EXP, GELU, HARD_SWISH, LEAKY_RELU, LOG, LOG_SOFTMAX, NEG,
                                  RSQRT, SIN, SQRT, SQUARE}) {
            for (const bool approximate : {false, true}) {
                KernelHarness harness(
                    singleOperator(code, {{{2, 3}}}, {.alpha = 0.2F, .approximate = approximate}));
                harness.setInput(0, isOneOf(code, {LOG, RSQRT, SQRT})
                                        ? Values{0.4, 0.7, 1, 1.5, 3, 7}
                                        : Values{-3.5, -0.7, -0.1, 0.2, 1.5, 3.5});
                QVERIFY2(errorOfBoth(harness, {0}) < tolerance, opName(code).c_str());
            }
        }
    }

    void powersAndNorms() {
        for (int round = 0; round < rounds; ++round) {
            const Shape whole = randomShape(3 + round % 2);
            QCOMPARE_LT(errorOfOperator(SQUARED_DIFFERENCE, {{broadcastable(whole)}, {broadcastable(whole)}},
                                        {}, {0, 1}),
                        tolerance);
            KernelHarness power(singleOperator(POW, {{whole}, {broadcastable(whole)}}), random_());
            raiseInput(power, 0);
            QCOMPARE_LT(errorOfBoth(power, {0, 1}), tolerance);
            const Given gain{{round % 3 == 0 ? 1 : whole.back()}};
            QCOMPARE_LT(errorOfOperator(RMS_NORM, {{whole}, gain}, {.epsilon = 0.1F}, {0, 1}), tolerance);
            QCOMPARE_LT(errorOfOperator(L2_NORMALIZATION, {{{2, 9}}}), tolerance);
            const Given channels{{whole.size() == 3 ? whole[1] : whole[3]}};
            QCOMPARE_LT(errorOfOperator(INSTANCE_NORM, {{whole}, channels, channels},
                                        {.activation = static_cast<Activation>(round % 2), .epsilon = 0.1F},
                                        {0, 1, 2}),
                        tolerance);
        }
    }

    void productsOfMatricesInEveryOrientation() {
        for (int round = 0; round < rounds; ++round) {
            const OperatorOptions options{.transposeLeft = round % 2 == 1, .transposeRight = round % 4 > 1};
            const Shape left = options.transposeLeft ? Shape{2, 1, 5, 3} : Shape{2, 1, 3, 5};
            const Shape right = options.transposeRight ? Shape{pick(1, 2), 19, 5} : Shape{pick(1, 2), 5, 19};
            QCOMPARE_LT(errorOfOperator(BATCH_MATMUL, {{left}, {right}}, options, {0, 1}), tolerance);
        }
    }

    void enlargingLayers() {
        for (int round = 0; round < rounds; ++round) {
            const Given image{{pick(1, 2), 3, 2, 3}};
            const OperatorOptions corners{.alignCorners = round % 3 == 1, .halfPixelCenters = round % 3 == 2};
            for (const OpCode code : {RESIZE_BILINEAR, RESIZE_NEAREST_NEIGHBOR}) {
                QCOMPARE_LT(
                    errorOfOperator(code, {image, parameter({1.0 * pick(2, 7), 1.0 * pick(1, 5)})}, corners),
                    tolerance);
            }
            const int stride = pick(1, 2);
            const int filter = pick(2, 3);
            const int extra = round % 2 == 0 ? 0 : filter - stride;
            const Given shape =
                parameter({1.0 * image.shape[0], 3.0 * stride + extra, 2.0 * stride + extra, 2});
            const OperatorOptions options{.activation = static_cast<Activation>(round / 2 % 2),
                                          .padding = static_cast<Padding>(round % 2),
                                          .strideHeight = stride,
                                          .strideWidth = stride};
            KernelHarness harness(
                singleOperator(TRANSPOSE_CONV, {shape, {{2, filter, filter, 3}}, image, {{2}}}, options,
                               Given()),
                random_());
            QCOMPARE_LT(errorOfBoth(harness, {1, 2, 3}), tolerance);
        }
    }

    void reductionsAndMovements() {
        for (int round = 0; round < rounds; ++round) {
            const Given input{randomShape(3)};
            const auto numbers = [&](std::size_t count, int least, int most) {
                Values values(count);
                std::ranges::generate(values, [&] { return pick(least, most); });
                return parameter(values);
            };
            QCOMPARE_LT(errorOfOperator(MEAN, {input, numbers(2, -3, 2)}, {.keepDims = round % 2 == 0}),
                        tolerance);
            QCOMPARE_LT(errorOfOperator(SUM, {input, numbers(1, 0, 2)}), tolerance);
            QCOMPARE_LT(errorOfOperator(PAD, {input, numbers(6, 0, 2)}), tolerance);
            QCOMPARE_LT(errorOfOperator(RESHAPE, {input, parameter({-1})}), tolerance);
            QCOMPARE_LT(errorOfOperator(EXPAND_DIMS, {input, numbers(1, 0, 3)}), tolerance);
            QCOMPARE_LT(errorOfOperator(TILE, {input, numbers(3, 1, 2)}), tolerance);
            QCOMPARE_LT(errorOfOperator(TRANSPOSE, {input, parameter({2, 0, 1})}), tolerance);
            QCOMPARE_LT(errorOfOperator(STRIDED_SLICE,
                                        {input, numbers(3, 0, 1), numbers(3, 0, 0), parameter({1, -1, 2})},
                                        {.endMask = 7}),
                        tolerance);
            Given other = input;
            other.shape[round % 3] = pick(1, 3);
            QCOMPARE_LT(errorOfOperator(CONCATENATION, {input, other, input}, {.axis = round % 3}, {1, 2}),
                        tolerance);
            QCOMPARE_LT(errorOfOperator(PACK, {input, input}, {.axis = round % 4}, {0, 1}), tolerance);
        }
    }
};

const Suite<GeneralGradientsTest> generalGradientsTest;

}  // namespace arenascope::testing

#include "general_gradients_test.moc"
