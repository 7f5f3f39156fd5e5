#include <numeric>

#include "tests/support/layer_case.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class LayerGradientsTest : public QObject {
    Q_OBJECT

    static std::unique_ptr<KernelHarness> trainable(LayerCase layer) {
        layer.constantWeights = false;
        return layer.harness();
    }

    static std::vector<std::size_t> allSlots(const LayerCase& layer) {
        std::vector<std::size_t> wanted(layer.inputs.size());
        std::iota(wanted.begin(), wanted.end(), 0);
        return wanted;
    }

    static double dot(const Values& left, const Values& right) {
        return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
    }

    static constexpr std::array weighted{OpCode::CONV_2D, OpCode::DEPTHWISE_CONV_2D, OpCode::FULLY_CONNECTED};

private slots:
    void agreeWithFiniteDifferences() {
        for (const OpCode code : {OpCode::CONV_2D, OpCode::DEPTHWISE_CONV_2D, OpCode::FULLY_CONNECTED,
                                  OpCode::AVERAGE_POOL_2D, OpCode::MAX_POOL_2D}) {
            for (std::uint32_t seed = 0; seed < 10; ++seed) {
                const LayerCase layer = randomLayer(code, LayerSize::Tiny, seed);
                const double error =
                    trainable(layer)->gradientError({.wanted = allSlots(layer), .add = seed % 2 == 0});
                QVERIFY2(error < 5e-3, fmt::format("{}, seed {}: {}", opName(code), seed, error).c_str());
            }
        }
    }

    void coverHalfTheRowsOfAHalfTrainedWeight() {
        for (std::uint32_t seed = 0; seed < 12; ++seed) {
            const OpCode code = seed < 8 ? OpCode::CONV_2D : OpCode::FULLY_CONNECTED;
            const TrainedPart part = seed % 2 == 0 ? TrainedPart::Upper : TrainedPart::Lower;
            QVERIFY(trainable(randomLayer(code, LayerSize::Tiny, seed))
                        ->gradientError({.wanted = {1}, .part = part}) < 5e-3);
        }
    }

    /// Without bias and activation a layer is linear in its input and in its weights. So either, times its
    /// own gradient, equals the output times the output's: a test for sizes where finite differences take too
    /// long.
    void holdAcrossBandsAndStrips() {
        for (const OpCode code : weighted) {
            for (std::uint32_t seed = 0; seed < 12; ++seed) {
                LayerCase layer =
                    randomLayer(code, seed < 4 ? LayerSize::ManyBands : LayerSize::ManyChannels, seed);
                layer.inputs.resize(2);
                layer.op.options.activation = Activation::None;
                const auto harness = trainable(layer);
                const Values output = harness->forward();
                std::mt19937 random(seed + 100);
                const Values outputGradient =
                    randomStoredValues(ElementType::Float32, std::ssize(output), random);
                for (const std::size_t slot : {0, 1}) {
                    const Values gradient = harness->backward(outputGradient, {.wanted = {slot}})[slot];
                    QVERIFY(std::abs(dot(gradient, layer.values[slot]) - dot(outputGradient, output)) < 1e-3);
                }
            }
        }
    }
};

const Suite<LayerGradientsTest> layerGradientsTest;

}  // namespace arenascope::testing

#include "layer_gradients_test.moc"
