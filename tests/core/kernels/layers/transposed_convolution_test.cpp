#include <numeric>

#include "tests/support/layer_case.h"
#include "tests/support/portable_convolution.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class TransposedConvolutionTest : public QObject {
    Q_OBJECT

    using enum ElementType;

    /// Both operators keep their own output channels in the filter's first dimension.
    static void addWithChannelsSwapped(LayerCase& layer, const Shape& shape, const Values& filter) {
        const std::int64_t taps = shape[1] * shape[2];
        Values swapped(filter.size());
        for (std::int64_t index = 0; index < std::ssize(filter); ++index) {
            const std::int64_t line = index / shape[3];
            swapped[(index % shape[3] * taps + line % taps) * shape[0] + line / taps] = filter[index];
        }
        layer.addInput(Float32, {shape[3], shape[1], shape[2], shape[0]}, swapped);
    }

private slots:
    /// The definition: <convolution(x), y> equals <x, transposed convolution(y)>.
    void isTheAdjointOfTheConvolution() {
        for (std::uint32_t seed = 0; seed < 24; ++seed) {
            std::mt19937 random(seed);
            const auto upTo = [&](std::uint32_t most) {
                return static_cast<std::int32_t>(1 + random() % most);
            };
            LayerCase forward{.op = {.code = OpCode::CONV_2D,
                                     .options = {.padding = static_cast<Padding>(seed % 2),
                                                 .strideHeight = upTo(3),
                                                 .strideWidth = upTo(3)}}};
            const Shape image{upTo(2), 3 + upTo(5), 3 + upTo(5), upTo(19)};
            forward.addRandomInput(Float32, image, random);
            forward.addRandomInput(Float32, {upTo(9), upTo(4), upTo(4), image[3]}, random);
            const auto harness = forward.harness();
            const Values sums =
                PortableConvolution(harness->operands(), forward.values[1]).sums(forward.values[0]);

            LayerCase back{.op = {.code = OpCode::TRANSPOSE_CONV, .options = forward.op.options},
                           .constantWeights = seed % 3 > 0};
            back.addInput(Int32, {4}, Values(image.begin(), image.end()));
            addWithChannelsSwapped(back, forward.inputs[1].shape, forward.values[1]);
            back.addRandomInput(Float32, harness->operands().output().shape, random);
            const Values spread = back.forward();
            const double gap =
                std::inner_product(sums.begin(), sums.end(), back.values[2].begin(), 0.0) -
                std::inner_product(spread.begin(), spread.end(), forward.values[0].begin(), 0.0);
            QVERIFY2(std::abs(gap) < 1e-3, qPrintable(QString::number(seed)));
        }
    }

    void scalesAndBiasesEachInt8Channel() {
        LayerCase layer{
            .op = {.code = OpCode::TRANSPOSE_CONV, .options = {.padding = Padding::Valid, .strideWidth = 2}}};
        layer.addInput(Int32, {4}, {1, 1, 5, 2});
        layer.addInput(Int8, {2, 1, 3, 1}, {1, 2, 3, -1, 0, 1}, {{1, 2}, {0, 0}});
        layer.addInput(Int8, {1, 1, 2, 1}, {11, 20}, {{1}, {10}});
        layer.addInput(Int32, {2}, {100, 0});
        layer.output = {.type = Int8, .quantization = {{1}, {-5}}};
        QCOMPARE(layer.forward(), (Values{96, -7, 97, -5, 108, -23, 115, -5, 125, 15}));
    }
};

const Suite<TransposedConvolutionTest> transposedConvolutionTest;

}  // namespace arenascope::testing

#include "transposed_convolution_test.moc"
