#include <QScopedValueRollback>

#include "core/ir/operator_rules.h"
#include "core/kernels/activation.h"
#include "core/kernels/fixed_point.h"
#include "core/kernels/products/product.h"
#include "tests/support/layer_case.h"
#include "tests/support/portable_convolution.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class ConvolutionTest : public QObject {
    Q_OBJECT

    using enum ElementType;

    static Values centred(const LayerCase& layer, std::size_t slot) {
        Values values = layer.values[slot];
        for (double& value : values) {
            value -= AffineMap(layer.inputs[slot], 0).zeroPoint;
        }
        return values;
    }

    static Values plainSums(LayerCase layer) {
        if (layer.op.code == OpCode::FULLY_CONNECTED) {
            layer.op = {.code = OpCode::CONV_2D};
            layer.inputs[1].shape.insert(layer.inputs[1].shape.begin() + 1, {1, 1});
        }
        return PortableConvolution(layer.harness()->operands(), centred(layer, 1)).sums(centred(layer, 0));
    }

    static double outputOfSum(const LayerCase& layer, double sum, std::size_t channel) {
        const std::vector<float>& scales = layer.inputs[1].quantization.scales;
        const double weightScale = scales.empty() ? 1 : scales[channel % scales.size()];
        const double bias = layer.inputs.size() > 2 ? layer.values[2][channel] : 0;
        const Activation activation = layer.op.options.activation;
        if (layer.output.type == Float32) {
            return floatRange(activation).clamp(static_cast<float>(sum * weightScale + bias));
        }
        const AffineMap map(layer.output);
        const QuantizedMultiplier factor(AffineMap(layer.inputs[0]).scale * weightScale / map.scale);
        const std::int32_t scaled = layer.output.type == Int16
                                        ? factor.applyWide(std::llround(sum + bias))
                                        : factor.apply(static_cast<std::int32_t>(sum + bias));
        return quantizedRange(activation, layer.output).clamp(scaled + map.zeroPoint);
    }

    static Values byDefinition(const LayerCase& layer) {
        Values outputs = plainSums(layer);
        const std::int32_t channels = layer.harness()->operands().output().shape.back();
        for (std::size_t index = 0; index < outputs.size(); ++index) {
            outputs[index] = outputOfSum(layer, outputs[index], index % channels);
        }
        return outputs;
    }

private slots:
    void followsTheDefinition() {
        const std::pair<ElementType, ElementType> types[] = {
            {Float32, Float32}, {Float32, Int8}, {Int8, Int8}, {Int8, Int4}, {UInt8, UInt8}, {Int16, Int8}};
        std::uint32_t seed = 0;
        for (const OpCode code : {OpCode::CONV_2D, OpCode::DEPTHWISE_CONV_2D, OpCode::FULLY_CONNECTED}) {
            for (const auto& [type, weightType] : types) {
                for (int round = 0; round < 7; ++round) {
                    const LayerSize size = round < 2 ? LayerSize::ManyBands : LayerSize::ManyChannels;
                    LayerCase layer = randomLayer(code, size, ++seed, type, weightType);
                    layer.constantWeights = round % 3 > 0;
                    QVERIFY2(largestDifference(layer.forward(), byDefinition(layer)) < 1e-4,
                             qPrintable(QString::number(seed)));
                }
            }
        }
    }

    void productsOfBytesGiveTheSameOutputs() {
        const QScopedValueRollback usual(prefersByteProducts());
        for (std::uint32_t seed = 0; seed < 24; ++seed) {
            LayerCase layer =
                randomLayer(seed % 3 == 0 ? OpCode::FULLY_CONNECTED : OpCode::CONV_2D,
                            seed % 4 == 0 ? LayerSize::ManyBands : LayerSize::ManyChannels, seed, Int8, Int8);
            layer.constantWeights = true;
            std::ranges::fill(layer.inputs[1].quantization.zeroPoints, 0);
            for (const bool bytes : {true, false}) {
                prefersByteProducts() = bytes;
                QCOMPARE(layer.forward(), byDefinition(layer));
            }
        }
    }

    void growsIntoItsInputFromTheSafeDistance() {
        for (const OpCode code :
             {OpCode::CONV_2D, OpCode::DEPTHWISE_CONV_2D, OpCode::AVERAGE_POOL_2D, OpCode::MAX_POOL_2D}) {
            for (std::uint32_t seed = 0; seed < 10; ++seed) {
                const ElementType type = seed % 2 == 0 ? Float32 : Int8;
                const auto harness = randomLayer(code, LayerSize::ManyBands, seed, type, type).harness();
                QCOMPARE(harness->forwardOver(0, safeDistance(harness->operands(), 0).value()),
                         harness->forward());
            }
        }
    }

    void sumsALargeDepthwiseFilterExactly() {
        // The sum, 289 * 255 * 255, is odd and past 2^24, so no float holds it. The bias leaves 3 of it.
        LayerCase layer{.op = {.code = OpCode::DEPTHWISE_CONV_2D, .options = {.padding = Padding::Valid}}};
        const Quantization plain{{1}, {0}};
        layer.addInput(UInt8, {1, 17, 17, 1}, Values(289, 255), plain);
        layer.addInput(UInt8, {1, 17, 17, 1}, Values(289, 255), plain);
        layer.addInput(Int32, {1}, {3 - 289 * 255 * 255});
        layer.output = {.type = UInt8, .quantization = plain};
        QCOMPARE(layer.forward(), Values{3});
    }

    /// 32-bit sums are scaled with a mantissa of 31 bits, and 64-bit sums with one of 15.
    void anInt16LayerWithoutABiasSumsAsItsOptionsSay() {
        const auto resultWith = [](ElementType biasType) {
            LayerCase layer{.op = {.code = OpCode::FULLY_CONNECTED, .options = {.biasType = biasType}}};
            layer.addInput(Int16, {1, 1}, {32000}, {{1}, {0}});
            layer.addInput(Int8, {1, 1}, {4}, {{0.25F + 0x1.ep-18F}, {0}});
            layer.output = {.type = Int16, .quantization = {{1}, {0}}};
            return layer.forward();
        };
        QCOMPARE(resultWith(Int32), Values{32001});
        QCOMPARE(resultWith(Int64), Values{32000});
    }

    void refusesAPaddingThatNoMemoryHolds() {
        LayerCase layer{.op = {.code = OpCode::CONV_2D,
                               .options = {.dilationHeight = 1 << 30, .dilationWidth = 1 << 30}}};
        layer.addInput(Float32, {1, 1, 1, 1}, {1});
        layer.addInput(Float32, {1, 2, 2, 1}, {1, 2, 3, 4});
        VERIFY_CONTAINS(errorOf([&] { return layer.forward(); }), "which pads an image of 1 x 1");
    }
};

const Suite<ConvolutionTest> convolutionTest;

}  // namespace arenascope::testing

#include "convolution_test.moc"
