#include "core/ir/shape_inference.h"

#include "core/model_file/building/model_builder.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class ShapeInferenceTest : public QObject {
    Q_OBJECT

    using enum OpCode;
    using enum ElementType;

    /// The main graph's first output, once its first input has that shape.
    static Tensor outputFor(const ModelBuilder& builder, const Shape& input) {
        const ModelPtr model = builder.build();
        const Graph& graph = model->graphs[mainGraph];
        return inferShapes(*model, mainGraph, {{graph.inputs[0], input}})
            .graphs[mainGraph]
            .tensors[graph.outputs[0]];
    }

    /// Adds a graph from float32 [1, 4] to `code` of that input and itself.
    static GraphIndex doubling(ModelBuilder& builder, OpCode code) {
        const GraphIndex graph = builder.addGraph();
        const TensorIndex input = builder.input({1, 4});
        builder.output(builder.apply(code, {input, input}));
        builder.select(mainGraph);
        return graph;
    }

    static ModelBuilder loop(OpCode body) {
        ModelBuilder builder;
        const GraphIndex condition = builder.addGraph();
        builder.input({1, 4});
        builder.output(builder.constant({}, Bool, asData(std::string(1, '\0'))));
        const GraphIndex step = doubling(builder, body);
        const TensorIndex result = builder.tensor({1, 4});
        builder.add(
            {WHILE, {builder.input({1, 4})}, {result}, {.firstChild = condition, .secondChild = step}});
        builder.output(result);
        return builder;
    }

    static ModelBuilder branches(OpCode first, OpCode second) {
        ModelBuilder builder;
        const OperatorOptions options{.firstChild = doubling(builder, first),
                                      .secondChild = doubling(builder, second)};
        const TensorIndex values = builder.input({1, 4});
        const TensorIndex result = builder.tensor({1, 4});
        builder.add({IF, {builder.input({}, Bool), values}, {result}, options});
        builder.output(result);
        return builder;
    }

private slots:
    void followsAShapeThatTheGraphComputes() {
        ModelBuilder builder;
        const TensorIndex input = builder.input({1, 2, 3});
        const TensorIndex shape = builder.apply(SHAPE, {input});
        builder[shape].type = Int32;
        const TensorIndex one = builder.integers({1}, {1});
        const TensorIndex batch = builder.apply(STRIDED_SLICE, {shape, builder.integers({1}, {0}), one, one},
                                                {.shrinkAxisMask = 1});
        const TensorIndex rest = builder.apply(SLICE, {shape, one, builder.integers({1}, {-1})});
        const TensorIndex size = builder.apply(REDUCE_PROD, {rest, builder.integers({1}, {0})});
        const TensorIndex flat = builder.tensor({1, 6});
        builder.add({RESHAPE, {input, builder.apply(PACK, {batch, size})}, {flat}});
        builder.output(flat);
        QCOMPARE(outputFor(builder, {5, 4, 3}).shape, (Shape{5, 12}));
        QVERIFY(!outputFor(builder, {5, 4, 3}).dynamic);
    }

    void aConstantReshapeFollowsTheBatch() {
        const auto reshaping = [](const Shape& from, const Shape& to) {
            ModelBuilder builder;
            builder.output(builder.apply(RESHAPE, {builder.input(from), builder.integers({2}, to)}));
            return builder;
        };
        QCOMPARE(outputFor(reshaping({1, 2, 3}, {1, 6}), {8, 2, 3}).shape, (Shape{8, 6}));
        QCOMPARE(outputFor(reshaping({4, 2, 3}, {4, 6}), {1, 2, 3}).shape, (Shape{1, 6}));
        QCOMPARE(outputFor(reshaping({1, 2, 3}, {-1, 3}), {8, 2, 3}).shape, (Shape{16, 3}));
        VERIFY_CONTAINS(errorOf([&] {
                            outputFor(reshaping({1, 2, 3}, {2, 3}), {8, 2, 3});
                        }),
                        "operator 0 (RESHAPE)");
    }

    void aShapeThatOnlyARunKnowsIsDynamic() {
        ModelBuilder builder;
        const TensorIndex input = builder.input({6});
        const TensorIndex shaped = builder.tensor({2, 3});
        builder.add({RESHAPE, {input, builder.input({2}, Int32)}, {shaped}});
        builder.output(builder.apply(RELU, {shaped}));
        QVERIFY(outputFor(builder, {6}).dynamic);
    }

    void holdsTheFileToItsShapesUnlessTheyArePlaceholders() {
        ModelBuilder builder;
        const TensorIndex result = builder.apply(RELU, {builder.input({2, 3})});
        builder.output(result);
        builder[result].shape = {1, 3};
        VERIFY_CONTAINS(errorOf([&] { outputFor(builder, {2, 3}); }), "[2, 3], but the file says [1, 3]");
        builder[result].signature = {-1, 3};
        QCOMPARE(outputFor(builder, {2, 3}).shape, (Shape{2, 3}));
        builder[result].signature = builder[result].shape = {};
        QCOMPARE(outputFor(builder, {2, 3}).shape, (Shape{2, 3}));
    }

    void aCustomOperatorKeepsTheFilesShapesWhileItsInputsDo() {
        ModelBuilder builder;
        const TensorIndex result = builder.tensor({7});
        builder.add({.inputs = {builder.input({1, 3})}, .outputs = {result}, .customName = "Mystery"});
        builder.output(result);
        QVERIFY(!outputFor(builder, {1, 3}).dynamic);
        QVERIFY(outputFor(builder, {2, 3}).dynamic);
    }

    void aCustomOperatorsPlaceholderRefusesNothing() {
        ModelBuilder builder;
        const TensorIndex image = builder.tensor({});
        const TensorIndex pooled = builder.tensor({1, 2, 2, 1});
        builder.add({.inputs = {builder.input({1, 3})}, .outputs = {image}, .customName = "Mystery"});
        builder.add({MAX_POOL_2D, {image}, {pooled}});
        builder.output(pooled);
        QVERIFY(outputFor(builder, {1, 3}).dynamic);
    }

    void aFreeDimensionThatNoInputHasIsDynamic() {
        ModelBuilder builder;
        const TensorIndex values = builder.tensor({1});
        builder[values].signature = {-1};
        builder.add({UNIQUE, {builder.input({9})}, {values, builder.tensor({9}, Int32)}});
        builder.output(values);
        QVERIFY(outputFor(builder, {9}).dynamic);
    }

    /// As Keras exports one step of a recurrent layer.
    void believesTheFixedShapeOfPiecesJoinedAgain() {
        ModelBuilder builder;
        const TensorIndex whole = builder.input({5});
        const TensorIndex step = builder.input({1}, Int32);
        const TensorIndex before = builder.tensor({1});
        const TensorIndex after = builder.tensor({1});
        const TensorIndex joined = builder.tensor({5});
        builder[before].signature = builder[after].signature = {-1};
        builder.add({SLICE, {whole, builder.integers({1}, {0}), step}, {before}});
        builder.add({SLICE, {whole, step, builder.integers({1}, {-1})}, {after}});
        builder.add({CONCATENATION, {before, after}, {joined}});
        builder.output(joined);
        QVERIFY(!outputFor(builder, {5}).dynamic);
        QVERIFY(outputFor(builder, {6}).dynamic);
    }

    void shapesPassThroughALoop() {
        QCOMPARE(outputFor(loop(ADD), {3, 4}).shape, (Shape{3, 4}));
        QVERIFY(!outputFor(loop(ADD), {3, 4}).dynamic);
    }

    void aGrowingLoopIsDynamicInsideAndOut() {
        const Model model = inferShapes(*loop(CONCATENATION).build(), mainGraph, {});
        for (const Graph& graph : model.graphs) {
            QVERIFY(graph.tensors[graph.inputs[0]].dynamic || graph.tensors[graph.outputs[0]].dynamic);
        }
    }

    void branchesMustAgreeForAStaticShape() {
        QCOMPARE(outputFor(branches(ADD, MUL), {3, 4}).shape, (Shape{3, 4}));
        QVERIFY(outputFor(branches(ADD, CONCATENATION), {3, 4}).dynamic);
    }

    void checksACallAgainstItsSubgraph() {
        VERIFY_CONTAINS(errorOf([] {
                            ModelBuilder builder = branches(ADD, MUL);
                            builder[builder.graph().outputs[0]].type = Int32;
                            outputFor(builder, {1, 4});
                        }),
                        "(IF): subgraph 1: it returns float32 at position 0, but the operator has int32");
    }

    void aSharedSubgraphIsNotVisitedForEveryCall() {
        ModelBuilder builder;
        constexpr int depth = 30;
        for (int level = 0; level < depth; ++level) {
            const TensorIndex input = builder.input({1});
            const TensorIndex result = builder.tensor({1});
            const OperatorOptions next{.firstChild = GraphIndex(level + 1)};
            builder.add({CALL, {input}, {result}, next});
            builder.add({CALL, {builder.apply(CONCATENATION, {input, input})}, {builder.tensor({2})}, next});
            builder.output(result);
            builder.addGraph();
        }
        builder.output(builder.apply(RELU, {builder.input({1})}));
        QCOMPARE(outputFor(builder, {1}).shape, Shape{1});
    }
};

const Suite<ShapeInferenceTest> shapeInferenceTest;

}  // namespace arenascope::testing

#include "shape_inference_test.moc"
