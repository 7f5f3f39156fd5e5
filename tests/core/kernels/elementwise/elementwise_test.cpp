#include <cmath>

#include "tests/support/kernel_cases.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class ElementwiseTest : public QObject {
    Q_OBJECT

    using enum OpCode;
    using enum ElementType;

    const Given left_{{8}, {-128, -77, -31, -2, 9, 40, 83, 127}, Int8, {{0.05F}, {-3}}};
    const Given right_{{8}, {127, -128, 55, -9, 10, -66, 21, 100}, Int8, {{0.031F}, {7}}};
    const Given result_{.type = Int8, .quantization = {{0.06F}, {-10}}};

    /// Covers the real values from -4 to 4, or a little less.
    static Given quantized(ElementType type, const Shape& shape) {
        return {shape, {}, type, {{type == Int16 ? 1.0F / 8192 : 1.0F / 32}, {type == UInt8 ? 120 : 0}}};
    }

    /// How many steps a quantised kernel is from the rounded result of `definition` on real values.
    static double stepsFrom(OpCode code, const std::vector<Given>& inputs,
                            double (*definition)(double, double)) {
        KernelHarness harness(singleOperator(code, inputs));
        const double scale = inputs[0].quantization.scales[0];
        const auto zero = static_cast<double>(inputs[0].quantization.zeroPoints[0]);
        const double lowest = inputs[0].type == UInt8 ? 0 : -4 / scale;
        const Values first = harness.input(0);
        const Values last = harness.input(inputs.size() - 1);
        Values expected(first.size());
        for (std::size_t index = 0; index < expected.size(); ++index) {
            const double real =
                definition((first[index] - zero) * scale, (last[index % last.size()] - zero) * scale);
            expected[index] = std::clamp(std::round(real / scale) + zero, lowest, lowest + 8 / scale - 1);
        }
        return largestDifference(harness.forward(), expected);
    }

private slots:
    /// The expected values are those of TensorFlow Lite 2.19's reference kernels.
    void roundsInt8AsTfliteDoes() {
        VERIFY_VALUES(resultOf(ADD, {left_, right_}, {}, result_), {-52, -128, -9, -17, 2, -12, 69, 127});
        VERIFY_VALUES(resultOf(SUB, {left_, right_}, {}, result_), {-128, -2, -58, -1, -2, 64, 54, 50});
        VERIFY_VALUES(resultOf(MUL, {left_, right_}, {}, result_), {-128, 127, -45, -10, -9, -91, 21, 127});
        VERIFY_VALUES(resultOf(SQUARED_DIFFERENCE, {left_, right_}, {}, result_),
                      {127, -6, 127, -5, -6, 127, 127, 127});
        VERIFY_VALUES(resultOf(PRELU, {left_, right_}, {}, result_), {-128, 127, -45, -9, 0, 26, 62, 98});
        VERIFY_VALUES(resultOf(HARD_SWISH, {left_}, {}, result_), {-10, -10, -16, -10, -4, 21, 62, 98});
        VERIFY_VALUES(resultOf(RELU6, {left_}, {}, result_), {-10, -10, -10, -9, 0, 26, 62, 90});
        VERIFY_VALUES(resultOf(ABS, {left_}, {}, result_), {94, 52, 13, -9, 0, 26, 62, 98});
        VERIFY_VALUES(resultOf(QUANTIZE, {left_}, {}, result_), {-114, -72, -33, -9, 0, 26, 62, 98});
    }

    void quantisedTypesFollowTheDefinition() {
        for (const ElementType type : {Int8, UInt8, Int16}) {
            const Given whole = quantized(type, {5, 67});
            const Given row = quantized(type, {67});
            QVERIFY(stepsFrom(ADD, {whole, row}, [](double a, double b) { return a + b; }) <= 1);
            QVERIFY(stepsFrom(SUB, {whole, quantized(type, {})}, [](double a, double b) { return a - b; }) <=
                    1);
            QVERIFY(stepsFrom(MUL, {whole, whole}, [](double a, double b) { return a * b; }) <= 1);
            QVERIFY(stepsFrom(MAXIMUM, {whole, row}, [](double a, double b) { return std::max(a, b); }) == 0);
            QVERIFY(stepsFrom(RELU_N1_TO_1, {whole},
                              [](double a, double) { return std::clamp(a, -1.0, 1.0); }) == 0);
            QVERIFY(stepsFrom(TANH, {whole}, [](double a, double) { return std::tanh(a); }) <= 1);
            QVERIFY(stepsFrom(LOGISTIC, {whole}, [](double a, double) { return 1 / (1 + std::exp(-a)); }) <=
                    1);
            QVERIFY(stepsFrom(HARD_SWISH, {whole},
                              [](double a, double) { return a * std::clamp(a + 3, 0.0, 6.0) / 6; }) <= 1);
        }
    }

    /// The expected values are those of TensorFlow Lite 2.19's reference kernels.
    void int16SigmoidsFollowTheRuntimesTable() {
        const auto mapped = [](OpCode code, float scale) {
            const Values stored{-32768, -9001, -1234, -1, 0, 77, 3001, 15000, 32767};
            return resultOf(code, {{{9}, stored, Int16, {{scale}, {0}}}}, {},
                            Given{{}, {}, Int16, {{0x1p-15F}, {0}}});
        };
        VERIFY_VALUES(mapped(LOGISTIC, 0x1p-12F),
                      {11, 3276, 13935, 16382, 16384, 16538, 22131, 31948, 32757});
        VERIFY_VALUES(mapped(LOGISTIC, 3.3e-4F), {1, 1599, 13093, 16381, 16384, 16592, 23893, 32538, 32767});
        VERIFY_VALUES(mapped(TANH, 0x1p-11F), {-32767, -32758, -17658, -16, 0, 1232, 29448, 32767, 32767});
        VERIFY_VALUES(mapped(TANH, 1.7e-4F), {-32767, -29833, -6776, -5, 0, 430, 15403, 32371, 32767});
    }

    void broadcastsBothInputsAndClamps() {
        VERIFY_VALUES(resultOf(SUB, {{{2, 1}, {4, 9}}, {{3}, {1, 2, 5}}}, {.activation = Activation::Relu6}),
                      {3, 2, 0, 6, 6, 4});
    }

    void computesFloatFunctions() {
        const Given values{{3}, {-1, 0.5, 2.5}};
        VERIFY_CLOSE(resultOf(GELU, {values}), 1e-5, {-0.158655, 0.345731, 2.484476});
        VERIFY_CLOSE(resultOf(GELU, {values}, {.approximate = true}), 1e-5, {-0.158808, 0.345714, 2.484916});
        VERIFY_CLOSE(resultOf(POW, {values, {{}, {3}}}), 1e-5, {-1, 0.125, 15.625});
        VERIFY_VALUES(resultOf(ROUND, {values}), {-1, 0, 2});
        VERIFY_VALUES(resultOf(SIGN, {values}), {-1, 1, 1});
        VERIFY_VALUES(resultOf(PRELU, {values, {{}, {0.25}}}), {-0.25, 0.5, 2.5});
        VERIFY_VALUES(resultOf(FLOOR_MOD, {values, {{}, {2}}}), {1, 0.5, 0.5});
    }

    void dividesIntegers() {
        const Given dividends = parameter({7, -7, 7, INT32_MIN});
        const Given divisors = parameter({2, 2, -2, -1});
        VERIFY_VALUES(resultOf(DIV, {dividends, divisors}), {3, -3, -3, INT32_MIN});
        VERIFY_VALUES(resultOf(FLOOR_DIV, {dividends, divisors}), {3, -4, -4, INT32_MIN});
        VERIFY_VALUES(resultOf(FLOOR_MOD, {dividends, divisors}), {1, 1, -1, 0});
        VERIFY_CONTAINS(errorOf<RunError>([&] {
                            resultOf(DIV, {dividends, parameter({0})});
                        }),
                        "divided by zero");
    }

    void convertsBetweenTypes() {
        const Given halves{{6}, {-1e9, -1.25, -0.25, 0.2499, 0.75, INFINITY}};
        VERIFY_VALUES(resultOf(QUANTIZE, {halves}, {}, Given{{}, {}, UInt8, {{0.5F}, {10}}}),
                      {0, 7, 9, 10, 12, 255});
        VERIFY_VALUES(resultOf(CAST, {{{3}, {-1.9, 0.9, 7}}}, {}, parameter({})), {-1, 0, 7});
        const Given channels{{2, 2}, {3, 3, -5, -5}, Int8, {{0.5F, 2}, {1, 0}, 1}};
        VERIFY_VALUES(resultOf(DEQUANTIZE, {channels}, {}, Given{}), {1, 6, -3, -10});
    }

    void unpacksHalfFloatsAndNibbles() {
        const auto dequantized = [](ElementType type, const std::vector<std::uint16_t>& words) {
            ModelBuilder builder;
            const TensorIndex packed =
                builder.constant({4}, type, std::as_bytes(std::span(words)), {{1}, {0}});
            builder[builder.apply(DEQUANTIZE, {packed})].type = Float32;
            return KernelHarness(builder).forward();
        };
        VERIFY_VALUES(dequantized(Float16, {0x3C00, 0xC100, 0x0001, 0x7BFF}), {1, -2.5, 0x1p-24, 65504});
        VERIFY_VALUES(dequantized(Int4, {0x87F1}), {1, -1, 7, -8});
    }

    void writesOverAnInputAtOrBelowIt() {
        for (const Given& whole : {Given{{3, 70}}, quantized(Int8, {3, 70}), quantized(Int16, {3, 70})}) {
            Given row = whole;
            row.shape = {70};
            for (const Bytes distance : {0_B, 1_B, 4_B, 48_B}) {
                for (const OpCode code : {ADD, SUB, MUL, MINIMUM}) {
                    KernelHarness harness(singleOperator(code, {row, whole}));
                    VERIFY_VALUES(harness.forwardOver(1, distance), harness.forward());
                }
                for (const OpCode code : {RELU, TANH, HARD_SWISH, SQUEEZE}) {
                    KernelHarness harness(singleOperator(code, {whole}));
                    VERIFY_VALUES(harness.forwardOver(0, distance), harness.forward());
                }
            }
        }
    }

    void namesATypeThatItLacks() {
        VERIFY_CONTAINS(errorOf([] { resultOf(EXP, {{{2}, {}, Float64}}); }), "no kernel for float64");
    }
};

const Suite<ElementwiseTest> elementwiseTest;

}  // namespace arenascope::testing

#include "elementwise_test.moc"
