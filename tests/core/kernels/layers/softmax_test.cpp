#include <cmath>

#include "tests/support/layer_case.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class SoftmaxTest : public QObject {
    Q_OBJECT

    using enum ElementType;

    static LayerCase floatRows(OpCode code, const Values& values, float beta = 1) {
        LayerCase layer{.op = {.code = code, .options = {.beta = beta}}};
        layer.addInput(Float32, {2, static_cast<std::int32_t>(values.size() / 2)}, values);
        return layer;
    }

    /// The same real values in each type.
    static Values quantizedRows(OpCode code, ElementType type, const Tensor& output) {
        Values stored{10, 25, -128, 31, 18, 127, 127, 90, 100, -3};
        for (double& value : stored) {
            value = type == Int16 ? value * 100 : value + (type == UInt8 ? 128 : 0);
        }
        LayerCase layer{.op = {.code = code}, .output = output};
        layer.addInput(type, {2, 5}, stored, {{type == Int16 ? 0.001F : 0.1F}, {0}});
        return layer.forward();
    }

    static Tensor quantized(ElementType type, float steps, std::int64_t zeroPoint) {
        return {.type = type, .quantization = {{1 / steps}, {zeroPoint}}};
    }

private slots:
    void takesRowsOfAnyMagnitude() {
        const Values logits{0, std::log(3), 1000, 1000};
        QVERIFY(largestDifference(floatRows(OpCode::SOFTMAX, logits).forward(), {0.25, 0.75, 0.5, 0.5}) <
                1e-6);
        QVERIFY(largestDifference(floatRows(OpCode::SOFTMAX, logits, 2).forward(), {0.1, 0.9, 0.5, 0.5}) <
                1e-6);
        QVERIFY(largestDifference(floatRows(OpCode::LOG_SOFTMAX, logits).forward(),
                                  {std::log(0.25), std::log(0.75), std::log(0.5), std::log(0.5)}) < 1e-6);
    }

    /// The expected values are those of TFLite 2.19's reference kernels.
    void roundsAsTheReferenceKernels() {
        QCOMPARE(quantizedRows(OpCode::SOFTMAX, Int8, quantized(Int8, 256, -128)),
                 (Values{-112, -56, -128, 4, -92, -6, -6, -125, -120, -128}));
        QCOMPARE(quantizedRows(OpCode::SOFTMAX, Int8, quantized(Int16, 65536, -32768)),
                 (Values{-28639, -14265, -32768, 947, -23579, -1440, -1440, -31993, -30663, -32768}));
        QCOMPARE(quantizedRows(OpCode::SOFTMAX, UInt8, quantized(UInt8, 256, 0)),
                 (Values{16, 72, 0, 132, 36, 122, 122, 3, 8, 0}));
        QCOMPARE(quantizedRows(OpCode::SOFTMAX, Int16, quantized(Int16, 32768, 0)),
                 (Values{2064, 9252, 1, 16857, 4594, 15664, 15664, 387, 1053, 1}));
        QCOMPARE(quantizedRows(OpCode::LOG_SOFTMAX, Int8, quantized(Int8, 16, 127)),
                 (Values{83, 107, -128, 116, 96, 115, 115, 56, 72, -93}));
    }

    void sharesOutOverThousandsOfClasses() {
        LayerCase layer{.op = {.code = OpCode::SOFTMAX}, .output = quantized(Int16, 65536, -32768)};
        layer.addInput(Int8, {1, 8192}, Values(8192, 5), {{0.1F}, {0}});
        QCOMPARE(layer.forward(), Values(8192, -32768 + 8));
    }

    void hasTheGradientOfFiniteDifferences() {
        for (std::uint32_t seed = 1; seed < 9; ++seed) {
            std::mt19937 random(seed);
            const LayerCase layer =
                floatRows(OpCode::SOFTMAX, randomStoredValues(Float32, 4 * seed, random), seed < 5 ? 1 : 2);
            QVERIFY(layer.harness()->gradientError({.add = seed % 2 == 0}) < 1e-3);
        }
    }
};

const Suite<SoftmaxTest> softmaxTest;

}  // namespace arenascope::testing

#include "softmax_test.moc"
