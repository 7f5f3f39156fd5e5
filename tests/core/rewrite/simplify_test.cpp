#include "core/simplify/simplify.h"

#include <random>

#include "core/model_file/building/network.h"
#include "core/planning/search/plan_model.h"
#include "tests/support/rewrites.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class SimplifyTest : public QObject {
    Q_OBJECT

    static TensorIndex transpose(ModelBuilder& model, TensorIndex image,
                                 const std::vector<std::int32_t>& axes) {
        return model.apply(OpCode::TRANSPOSE, {image, model.integers({4}, axes)});
    }

    /// Cubes, so that any two can be added whatever their order of axes.
    static ModelPtr randomlyTransposed(std::uint32_t seed) {
        std::mt19937 random(seed);
        ModelBuilder model;
        std::vector<TensorIndex> cubes{model.input({1, 3, 3, 3}), model.input({1, 3, 3, 3})};
        const auto some = [&] {
            return cubes[random() % 3 > 0 ? cubes.size() - 1 : random() % cubes.size()];
        };
        const auto sliced = [&](TensorIndex larger) {
            return model.apply(OpCode::SLICE, {larger, model.integers({4}, {0, 0, 0, 0}),
                                               model.integers({4}, {1, 3, 3, 3})});
        };
        for (int step = 0; step < 14; ++step) {
            const TensorIndex cube = some();
            const std::vector<std::int32_t> axes =
                step % 2 == 0 ? std::vector{0, 3, 1, 2} : std::vector{0, 2, 3, 1};
            switch (random() % 12) {
                case 0: cubes.push_back(model.apply(OpCode::SUB, {cube, some()})); break;
                case 1:
                    cubes.push_back(model.apply(OpCode::MUL, {cube, model.floats({3, 1}, {1, -2, 3})}));
                    break;
                case 2:
                case 3: cubes.push_back(model.apply(OpCode::TANH, {cube})); break;
                case 4: cubes.push_back(model.apply(OpCode::SOFTMAX, {cube})); break;
                case 5:
                    cubes.push_back(sliced(transpose(
                        model,
                        model.apply(OpCode::PAD, {cube, model.integers({4, 2}, {0, 0, 1, 0, 0, 0, 2, 1})}),
                        axes)));
                    break;
                case 6:
                    cubes.push_back(sliced(
                        transpose(model,
                                  model.apply(OpCode::CONCATENATION, {model.apply(OpCode::NEG, {cube}), cube},
                                              {.axis = -1 - step % 3}),
                                  axes)));
                    break;
                default: cubes.push_back(transpose(model, cube, axes));
            }
        }
        model.output(model.apply(OpCode::SOFTMAX, {cubes.back()}));
        model.output(cubes[2 + random() % 14]);
        return model.build(ModelFormat::Tflite);
    }

    static bool givesTheSame(const ModelPtr& original, const ModelPtr& simple) {
        return verifyRewrite(original, trustedPlanOf(simple, {})).ran;
    }

    static TensorIndex upsample(ModelBuilder& model, TensorIndex image, std::int32_t rows,
                                std::int32_t columns) {
        const Shape from = model[image].shape;
        const auto reshape = [&](TensorIndex tensor, const Shape& shape) {
            return model.apply(OpCode::RESHAPE,
                               {tensor, model.integers({static_cast<std::int32_t>(shape.size())}, shape)});
        };
        image = model.apply(OpCode::TILE, {reshape(image, {1, from[1], 1, from[2], from[3]}),
                                           model.integers({5}, {1, 1, rows, 1, 1})});
        image = model.apply(OpCode::TILE, {reshape(image, {1, from[1] * rows, from[2], 1, from[3]}),
                                           model.integers({5}, {1, 1, 1, columns, 1})});
        return reshape(image, {1, from[1] * rows, from[2] * columns, from[3]});
    }

    static ModelPtr upsampling(std::int32_t side) {
        Network net(1);
        const TensorIndex small = net.conv(net.input({1, side, side, 3}, ElementType::Int8), 8, 3, 2);
        net.builder.output(net.conv(upsample(net.builder, small, 2, 3), 2, 3));
        return net.builder.build(ModelFormat::Tflite);
    }

private slots:
    void cancellingTransposesKeepsEveryValue() {
        std::int64_t removed = 0;
        for (std::uint32_t seed = 0; seed < 150; ++seed) {
            const ModelPtr model = randomlyTransposed(seed);
            const ModelPtr simple = simplified(model, true).model;
            QVERIFY2(givesTheSame(model, simple), qPrintable(QString::number(seed)));
            QCOMPARE_LE(countOf(*simple, OpCode::TRANSPOSE), countOf(*model, OpCode::TRANSPOSE));
            removed += countOf(*model, OpCode::TRANSPOSE) - countOf(*simple, OpCode::TRANSPOSE);
        }
        QCOMPARE_GT(removed, 150);
    }

    void aPairOfTransposesAroundAnActivationGoes() {
        Network net(1);
        const TensorIndex first =
            transpose(net.builder, net.conv(net.input({1, 12, 10, 1}), 8, 3), {0, 3, 1, 2});
        const TensorIndex scaled =
            net.builder.apply(OpCode::MUL, {net.builder.apply(OpCode::RELU, {first}),
                                            net.builder.floats({8, 1, 1}, {1, 2, 3, 4, 5, 6, 7, 8})});
        net.builder.output(net.conv(transpose(net.builder, scaled, {0, 2, 3, 1}), 2, 3));
        const Rewrite best = optimized(net.builder.build(ModelFormat::Tflite), {}, {.simplify = true});
        QCOMPARE(best.costs.operators, 4);
        QCOMPARE(best.changes.front(), "Removed 2 TRANSPOSEs.");
        QVERIFY(best.verification.get().ran);
    }

    void aTransposeOfWeightsIsFoldedIntoTheirBytes() {
        ModelBuilder model;
        std::vector<float> weights(std::size_t{8} * 3 * 3 * 64);
        std::iota(weights.begin(), weights.end(), 0.0F);
        const TensorIndex filter = transpose(model, model.floats({3, 3, 8, 64}, weights), {3, 0, 1, 2});
        model.output(model.apply(
            OpCode::CONV_2D, {model.input({1, 4, 4, 8}), filter, model.floats({64}, std::vector(64, 1.0F))}));
        const ModelPtr original = model.build(ModelFormat::Tflite);
        const Rewrite best = optimized(original, {}, {.simplify = true});
        QCOMPARE(best.costs.operators, 1);
        QCOMPARE_LT(best.costs.file, original->fileBytes() + 1024_B);
        QVERIFY(best.verification.get().ran);
    }

    void aShapeIsFoldedOnlyWhereItCannotChange() {
        ModelBuilder model;
        const TensorIndex input = model.input({2, 3});
        const TensorIndex shape = model.tensor({2}, ElementType::Int32);
        model.add({OpCode::SHAPE, {input}, {shape}});
        const TensorIndex reshaped = model.tensor({2, 3});
        model.add({OpCode::RESHAPE, {model.apply(OpCode::NEG, {input}), shape}, {reshaped}});
        model.output(reshaped);
        QCOMPARE(countOf(*simplified(model.build(), true).model, OpCode::SHAPE), 0);
        QCOMPARE(countOf(*simplified(model.build(), false).model, OpCode::SHAPE), 1);
    }

    void nestedCompositesAreInlinedAndTheirGraphsGo() {
        ModelBuilder model;
        const auto call = [&](GraphIndex graph, TensorIndex argument) {
            const TensorIndex result = model.tensor({4});
            model.add(
                {OpCode::STABLEHLO_COMPOSITE, {argument}, {result}, {.present = true, .firstChild = graph}});
            return result;
        };
        const GraphIndex inner = model.addGraph();
        model.output(model.apply(
            OpCode::MUL, {model.apply(OpCode::TANH, {model.input({4})}), model.floats({4}, {1, 2, 3, 4})}));
        const GraphIndex outer = model.addGraph();
        model.output(call(inner, call(inner, model.input({4}))));
        model.select(mainGraph);
        model.output(model.apply(OpCode::NEG, {call(outer, model.input({4}))}));
        const ModelPtr original = model.build(ModelFormat::Tflite);
        QVERIFY(planModel(original, {})->hasErrors());
        const Rewrite best = optimized(original, {}, {.simplify = true});
        QCOMPARE(best.model->graphs.size(), 1U);
        QCOMPARE(best.costs.operators, 5);
        QVERIFY(!best.plan->hasErrors());

        ModelBuilder plain;
        TensorIndex value = plain.input({4});
        for (int round = 0; round < 2; ++round) {
            value = plain.apply(OpCode::MUL,
                                {plain.apply(OpCode::TANH, {value}), plain.floats({4}, {1, 2, 3, 4})});
        }
        plain.output(plain.apply(OpCode::NEG, {value}));
        QVERIFY(givesTheSame(plain.build(), best.model));
    }

    void upsamplingByTileBecomesAResizeThatTheRuntimeHas() {
        QVERIFY(planModel(upsampling(16), {})->hasErrors());
        const Rewrite best = optimized(upsampling(16), {}, {.simplify = true});
        QCOMPARE(best.costs.operators, 3);
        QVERIFY(!best.plan->hasErrors() && best.verification.get().ran);
    }

    void aTileOfWholeImagesIsNoUpsampling() {
        ModelBuilder model;
        const TensorIndex stacked =
            model.apply(OpCode::RESHAPE, {model.input({1, 4, 4, 2}), model.integers({5}, {1, 1, 4, 4, 2})});
        model.output(model.apply(OpCode::RESHAPE,
                                 {model.apply(OpCode::TILE, {stacked, model.integers({5}, {1, 2, 1, 1, 1})}),
                                  model.integers({4}, {1, 8, 4, 2})}));
        QVERIFY(simplified(model.build(), true).changes.empty());
    }

    void aWhatIfFollowsUpsamplingByTile() {
        QCOMPARE(planModel(upsampling(32), {.whatIf = {.resolution = 16}})->requiredBytes,
                 planModel(upsampling(16), {})->requiredBytes);
    }

    void int8EndsAreWrittenAndCheckedAgainstTheFloats() {
        Network net(1);
        const TensorIndex quantized = net.builder.tensor({1, 16, 16, 3}, ElementType::Int8, {{0.02F}, {-3}});
        const TensorIndex pixels = net.builder.input({1, 16, 16, 3});
        net.builder[pixels].name = "pixels";
        net.builder.add({OpCode::QUANTIZE, {pixels}, {quantized}});
        const TensorIndex scores = net.builder.tensor({1, 16, 16, 2});
        net.builder.add({OpCode::DEQUANTIZE, {net.conv(quantized, 2, 3)}, {scores}});
        net.builder.output(scores);
        const Rewrite best =
            optimized(net.builder.build(ModelFormat::Tflite), {.whatIf = {.int8InputsAndOutputs = true}});
        const Graph& graph = best.model->graphs[mainGraph];
        QCOMPARE(graph.operators.size(), 1U);
        QCOMPARE(graph.tensors[graph.inputs[0]].type, ElementType::Int8);
        QCOMPARE(graph.tensors[graph.inputs[0]].name, "pixels");
        QVERIFY(best.verification.get().ran);
        VERIFY_CONTAINS(errorOf([&] { optimized(best.model, {.whatIf = {.int8InputsAndOutputs = true}}); }),
                        "does not quantise");
    }
};

const Suite<SimplifyTest> simplifyTest;

}  // namespace arenascope::testing

#include "simplify_test.moc"
