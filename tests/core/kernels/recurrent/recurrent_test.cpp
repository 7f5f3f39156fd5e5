#include <cmath>

#include "core/ir/array.h"
#include "core/ir/operators/recurrent_layout.h"
#include "tests/support/kernel_cases.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class RecurrentTest : public QObject {
    Q_OBJECT

    using enum OpCode;
    using enum ElementType;

    const Values signal_{-128, -77, -31, -2, 9, 40, 83, 127};

    /// Whole numbers within +-limit that look random, times `factor`.
    static TensorIndex patterned(ModelBuilder& builder, const Given& like, std::size_t stride, int limit,
                                 double factor = 1) {
        Values values(elementCount(like.shape));
        for (std::size_t index = 0; index < values.size(); ++index) {
            values[index] = (static_cast<double>((index * stride + 7) % (2 * limit + 1)) - limit) * factor;
        }
        return builder.constant(like.shape, like.type, arrayOf(like.type, like.shape, values).data,
                                like.quantization);
    }

    static TensorIndex state(ModelBuilder& builder, const Given& like) {
        const TensorIndex index = builder.tensor(like.shape, like.type, like.quantization);
        builder[index].variable = true;
        return index;
    }

    /// Two features and three cells. The float one has peepholes, a projection and layer normalisation.
    static ModelBuilder lstmModel(OpCode code, const Shape& input, ElementType type) {
        const bool real = type == Float32;
        const auto scaled = [real](float scale) {
            return real ? Quantization{} : Quantization{{scale}, {0}};
        };
        ModelBuilder builder;
        std::vector<TensorIndex> inputs(24);
        inputs[0] = builder.input(input, type, scaled(1.0F / 64));
        std::size_t stride = 25;
        for (std::size_t slot = 1; slot < inputs.size(); ++slot) {
            const bool isMatrix = slot < lstm::peepholeOf(0) || slot == lstm::projectionWeights;
            const Shape shape = isMatrix ? Shape{3, slot < lstm::recurrentWeights ? 2 : 3} : Shape{3};
            if (slot == lstm::outputState) {
                inputs[slot] = state(builder, {{1, 3}, {}, type, scaled(1.0F / 128)});
            } else if (slot == lstm::cellState) {
                inputs[slot] = state(builder, {{1, 3}, {}, real ? Float32 : Int16, scaled(1.0F / 4096)});
            } else if (real || slot < lstm::peepholeOf(0)) {
                inputs[slot] = patterned(builder, {shape, {}, type, scaled(1.0F / 128)}, stride += 6, 127,
                                         real ? 1.0 / 128 : 1);
            } else if (slot >= lstm::biases && slot < lstm::projectionWeights) {
                inputs[slot] = patterned(builder, {shape, {}, Int32}, stride += 6, 127, 64);
            }
        }
        builder[builder.apply(code, inputs, {.activation = Activation::Tanh, .cellClip = 0.75F})]
            .quantization = scaled(1.0F / 128);
        return builder;
    }

private slots:
    /// The expected values of the LSTMs and of the int8 SVDF are those of TensorFlow Lite 2.19.
    void floatLstmInBothForms() {
        const Values expected{-0.428914, -0.062418, -0.60945,  -0.474561, -0.079935, -0.630934,
                              -0.75557,  -0.020835, -0.870828, -0.882817, -0.003173, -0.914276};
        Values input = signal_;
        std::ranges::transform(input, input.begin(), [](double value) { return value / 64; });
        KernelHarness sequence(lstmModel(UNIDIRECTIONAL_SEQUENCE_LSTM, {1, 4, 2}, Float32));
        sequence.setInput(0, input);
        VERIFY_CLOSE(sequence.forward(), 1e-5, expected);

        KernelHarness single(lstmModel(LSTM, {1, 2}, Float32));
        for (std::size_t step = 0; step < 4; ++step) {
            single.setInput(0, {input[2 * step], input[2 * step + 1]});
            VERIFY_CLOSE(single.forward(), 1e-5,
                         {expected[3 * step], expected[3 * step + 1], expected[3 * step + 2]});
        }
    }

    void int8Lstm() {
        KernelHarness harness(lstmModel(UNIDIRECTIONAL_SEQUENCE_LSTM, {1, 4, 2}, Int8));
        harness.setInput(0, signal_);
        VERIFY_CLOSE(harness.forward(), 1, {68, 9, -7, 0, 14, 0, -4, -2, 45, 0, -6, 78});
    }

    void int8LstmWithAllItsPartsFollowsTheFloatOne() {
        KernelHarness real(lstmModel(UNIDIRECTIONAL_SEQUENCE_LSTM, {1, 4, 2}, Float32));
        ModelBuilder builder = lstmModel(UNIDIRECTIONAL_SEQUENCE_LSTM, {1, 4, 2}, Int8);
        for (std::size_t slot = 1; slot < 24; ++slot) {
            if (const Tensor& like = real.operands().input(slot); !like.variable) {
                const bool gateBias = slot >= lstm::biases && slot < lstm::projectionWeights;
                const ElementType type = like.rank() == 2                           ? Int8
                                         : gateBias || slot == lstm::projectionBias ? Int32
                                                                                    : Int16;
                const float steps = gateBias ? 128 * 1024 : type == Int32 ? 128 * 128 : 128;
                Values values = storedValues(Float32, like.data);
                std::ranges::transform(values, values.begin(), [&](double value) { return value * steps; });
                const TensorIndex stored = builder.constant(
                    like.shape, type, arrayOf(type, like.shape, values).data, {{1 / steps}, {0}});
                builder.graph().operators.back().inputs[slot] = stored;
            }
        }
        const TensorIndex sums = builder.tensor({}, Int16, {{0x1p-12F}, {0}});
        builder.graph().operators.back().intermediates = {sums, sums, sums, sums,
                                                          builder.tensor({}, Int8, {{0x1p-7F}, {3}})};
        KernelHarness quantized(builder);
        quantized.setInput(0, signal_);
        // The values of floatLstmInBothForms, in steps of 1/128.
        VERIFY_CLOSE(quantized.forward(), 2,
                     {-54.9, -8, -78, -60.7, -10.2, -80.8, -96.7, -2.7, -111.5, -113, -0.4, -117});
    }

    void int8LstmRefusesOperandsThatItWouldMisread() {
        const auto errorWith = [](std::size_t slot, const Given& like) {
            ModelBuilder builder = lstmModel(UNIDIRECTIONAL_SEQUENCE_LSTM, {1, 4, 2}, Int8);
            const TensorIndex odd = patterned(builder, like, 1, 9);
            builder.graph().operators.back().inputs[slot] = odd;
            return errorOf([&] { KernelHarness(builder).forward(); });
        };
        VERIFY_CONTAINS(errorWith(lstm::biases, {{3}, {}, Int8}), "a bias must be");
        VERIFY_CONTAINS(errorWith(lstm::recurrentWeights, {{3, 3}, {}, Int8}), "has no quantisation scale");
        VERIFY_CONTAINS(errorWith(lstm::peepholeOf(0), {{3}, {}, Int8}), "must be int16");
        VERIFY_CONTAINS(errorWith(lstm::normWeights, {{3}, {}, Int16}), "lacks intermediate tensor 0");
    }

    void int8SvdfRemembersBetweenRuns() {
        ModelBuilder builder;
        const TensorIndex output = builder.apply(
            SVDF,
            {builder.input({1, 3}, Int8, {{0.05F}, {-3}}),
             patterned(builder, {{4, 3}, {}, Int8, {{0.005F}, {0}}}, 37, 127),
             patterned(builder, {{4, 3}, {}, Int16, {{0.002F}, {0}}}, 411, 500),
             builder.integers({2}, {90000, -40000}), state(builder, {{1, 12}, {}, Int16, {{0.001F}, {0}}})},
            {.activation = Activation::Relu, .svdfRank = 2});
        builder[output].quantization = {{0.06F}, {-10}};
        KernelHarness harness(builder);
        const std::vector<Values> expected{{65, -7}, {5, -25}, {-97, -20}, {-73, -14}};
        for (std::size_t run = 0; run < expected.size(); ++run) {
            harness.setInput(0, {signal_[run], signal_[run + 1], signal_[run + 2]});
            VERIFY_VALUES(harness.forward(), expected[run]);
        }
    }

    void int8SvdfRefusesTimeWeightsWithoutAScale() {
        const auto run = [] {
            ModelBuilder builder;
            const TensorIndex output =
                builder.apply(SVDF,
                              {builder.input({1, 1}, Int8, {{0.05F}, {0}}),
                               patterned(builder, {{1, 1}, {}, Int8, {{0.005F}, {0}}}, 1, 9),
                               patterned(builder, {{1, 3}, {}, Int16}, 1, 9), builder.integers({1}, {0}),
                               state(builder, {{1, 3}, {}, Int16, {{0.001F}, {0}}})},
                              {.svdfRank = 1});
            builder[output].quantization = {{0.06F}, {0}};
            KernelHarness(builder).forward();
        };
        VERIFY_CONTAINS(errorOf(run), "the time weight tensor is int16, but has no quantisation scale");
    }

    void floatSvdfIsAFilterInTime() {
        ModelBuilder builder;
        builder.apply(
            SVDF,
            {builder.input({1, 1}), builder.floats({1, 1}, {2}), builder.floats({1, 3}, {100, 10, 1}),
             builder.floats({1}, {0.5}), state(builder, {{1, 3}})},
            {.svdfRank = 1});
        KernelHarness harness(builder);
        for (const auto& [input, output] : {std::pair{1.0, 2.5}, {2, 24.5}, {3, 246.5}, {4, 468.5}}) {
            harness.setInput(0, {input});
            VERIFY_VALUES(harness.forward(), {output});
        }
    }

    void rnnKeepsSamplesApart() {
        for (const bool timeMajor : {false, true}) {
            ModelBuilder builder;
            builder.apply(UNIDIRECTIONAL_SEQUENCE_RNN,
                          {builder.floats({2, 2, 1}, {1, 2, 3, 4}), builder.floats({1, 1}, {1}),
                           builder.floats({1, 1}, {10}), builder.floats({1}, {0}), state(builder, {{2, 1}})},
                          {.timeMajor = timeMajor});
            VERIFY_VALUES(KernelHarness(builder).forward(),
                          timeMajor ? Values{1, 2, 13, 24} : Values{1, 12, 3, 34});
        }
    }

    void gruFollowsItsDefinition() {
        Values states{0.5};
        for (const double input : {1.0, -2.0}) {
            const double before = states.back();
            const double update = 1 / (1 + std::exp(-(0.5 * input + before + 0.25)));
            const double reset = 1 / (1 + std::exp(-(-input + 2 * before)));
            states.push_back(update * before +
                             (1 - update) * std::tanh(0.75 * input + reset * (-before + 0.5)));
        }
        for (const bool keepsAll : {false, true}) {
            const Values outputs = resultOf(GRU,
                                            {{{2, 1, 1}, {1, -2}},
                                             {{3, 1}, {0.5, -1, 0.75}},
                                             {{3}, {0.25, 0, 0}},
                                             {{3, 1}, {1, 2, -1}},
                                             {{3}, {0, 0, 0.5}},
                                             {{1, 1}, {0.5}}},
                                            {.returnSequences = keepsAll});
            VERIFY_CLOSE(outputs, 1e-6, Values(states.begin() + (keepsAll ? 1 : 2), states.end()));
        }
    }
};

const Suite<RecurrentTest> recurrentTest;

}  // namespace arenascope::testing

#include "recurrent_test.moc"
