#include "core/model_file/model_edit.h"

#include "core/model_file/building/model_builder.h"
#include "core/model_file/model_reader.h"
#include "core/model_file/table_writer.h"
#include "tests/support/flat_bytes.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class ModelEditTest : public QObject {
    Q_OBJECT

    static constexpr TensorIndex input{0};
    static constexpr TensorIndex filter{1};
    static constexpr TensorIndex convolved{2};
    static constexpr TensorIndex rectified{3};
    static constexpr TensorIndex result{4};
    static constexpr int graphsField = 2;
    static constexpr int operatorsField = 3;
    static constexpr int optionsField = 4;

    /// CONV_2D, RELU and TANH in a row.
    static ModelPtr threeLayers() {
        ModelBuilder builder;
        builder.input({1, 4, 4, 1});
        builder.floats({1, 1, 1, 1}, {2});
        builder.apply(OpCode::CONV_2D, {input, filter, {}});
        builder.apply(OpCode::RELU, {convolved});
        builder.output(builder.apply(OpCode::TANH, {rectified}));
        builder[result].name = "answer";
        builder.addMetadata("author", asData("someone"));
        builder.addSignature(
            {.name = "serve", .graph = mainGraph, .inputs = {{"x", input}}, .outputs = {{"y", result}}});
        return builder.build(ModelFormat::Tflite);
    }

    static FlatBytes::Position operatorTable(const FlatView& file, std::size_t op) {
        return file.tables(file.tables(file.root(), graphsField).at(0), operatorsField).at(op);
    }

    /// Gives the convolution custom options, a text and a number in fields that no schema has yet, and an
    /// option that we do not read.
    static ModelPtr withUnknownFields(const Model& model) {
        TableWriter file(model.file.bytes, OriginalBytes::Kept);
        const FlatView& old = file.original();
        const auto op = operatorTable(old, 0);
        const auto options =
            file.table(optionsLayout(1), old.target(op, optionsField), {{6, std::int8_t{4}}});
        const auto graph = old.tables(old.root(), graphsField).at(0);
        const TableLayout& layout = tableLayout("Operator");
        const auto convolution = file.table(
            layout, op,
            {{optionsField, options}, {5, file.text("custom")}, {20, file.text("newer")}, {21, 77}});
        TableWriter::Fields ofGraph;
        file.setList(ofGraph, graph, operatorsField,
                     {convolution, file.table(layout, operatorTable(old, 1), {}),
                      file.table(layout, operatorTable(old, 2), {})});
        TableWriter::Fields ofRoot;
        file.setList(ofRoot, old.root(), graphsField, {file.table(tableLayout("Graph"), graph, ofGraph)});
        const auto root = file.table(tableLayout("Model"), old.root(), ofRoot);
        return parseModel(copyToSharedData(asData(std::move(file).finish(root, "TFL3"))), "newer.tflite");
    }

private slots:
    void removingALayerRenumbersTheGraphAndItsSignature() {
        ModelEdit edit(threeLayers());
        edit.setOrder({OperatorIndex(0), OperatorIndex(2)});
        edit[OperatorIndex(2)].inputs = {convolved};
        edit.removeUnusedTensors();
        const ModelPtr model = edit.apply();
        const Graph& graph = model->graphs[mainGraph];
        QCOMPARE(graph.tensors.size(), 4U);
        QCOMPARE(graph.operators.front().inputs[1], filter);
        const Operator& last = graph.operators.back();
        QCOMPARE(last.code, OpCode::TANH);
        QCOMPARE(last.inputs, std::vector{convolved});
        QCOMPARE(graph.outputs, last.outputs);
        QCOMPARE(graph.tensors[graph.outputs[0]].name, "answer");
        QCOMPARE(model->signatures.at(0).outputs.at("y"), graph.outputs[0]);
        QCOMPARE(asText(model->metadata.at("author")), "someone");
    }

    void aCopiedOperatorSharesItsWeightsAndKeepsFieldsThatWeDoNotKnow() {
        const ModelPtr original = withUnknownFields(*threeLayers());
        ModelEdit edit(original);
        const OperatorIndex copy = edit.copyOperator(OperatorIndex(0));
        const TensorIndex made = edit.addTensor(edit[convolved], convolved);
        edit[copy].outputs = {made};
        edit[copy].options.padding = Padding::Valid;
        const ModelPtr model = edit.apply();
        QCOMPARE(model->constantBytes(), original->constantBytes());
        QCOMPARE(model->graphs[mainGraph].operators[copy].options.padding, Padding::Valid);
        QCOMPARE(model->graphs[mainGraph].operators[OperatorIndex(0)].options.padding, Padding::Same);

        const FlatBytes file(model->file.bytes);
        const auto table = operatorTable(file, 3);
        const auto textOf = [&](int field) {
            const FlatBytes::Elements text = file.elements(table, field);
            return asText(file.read(text.first, text.count));
        };
        QCOMPARE(textOf(5), "custom");
        QCOMPARE(textOf(20), "newer");
        QCOMPARE(file.scalar<std::int32_t>(table, 21), 77);
        QCOMPARE(file.scalar<std::int8_t>(file.follow(*file.field(table, optionsField)), 6), 4);
        QCOMPARE(file.scalar<std::int32_t>(table, 0), file.scalar<std::int32_t>(operatorTable(file, 0), 0));
    }

    void aNewOutputTakesTheOldOnesNameAndPlace() {
        ModelEdit edit(threeLayers());
        const TensorIndex flat = edit.addTensor({.name = "inner", .shape = {16}});
        const TensorIndex shape = edit.addIntegers({1}, {16});
        QCOMPARE(edit.addIntegers({1}, {16}), shape);
        edit.addOperator({OpCode::RESHAPE, {result, shape}, {flat}});
        edit.replaceInInterface(result, flat);
        edit.setMetadata("author", asData("somebody else"));
        const ModelPtr model = edit.apply();
        const Graph& graph = model->graphs[mainGraph];
        QCOMPARE(graph.outputs, std::vector{flat});
        QCOMPARE(graph.tensors[flat].name, "answer");
        QCOMPARE(model->signatures.at(0).outputs.at("y"), flat);
        QCOMPARE(viewAs<std::int32_t>(graph.tensors[shape].data)[0], 16);
        QCOMPARE(asText(model->metadata.at("author")), "somebody else");
        for (const TensorIndex constant : {filter, shape}) {
            QCOMPARE((graph.tensors[constant].data.data() - model->file.bytes.data()) % 16, 0);
        }
    }

    void aStaleSignatureDoesNotStandInTheWay() {
        ModelBuilder builder;
        const TensorIndex inner = builder.apply(OpCode::RELU, {builder.input({2})});
        builder.output(builder.apply(OpCode::TANH, {inner}));
        builder.addSignature({.name = "serve", .graph = mainGraph, .outputs = {{"y", inner}}});
        ModelEdit edit(builder.build());
        edit.setOrder({OperatorIndex(1)});
        edit[OperatorIndex(1)].inputs = {input};
        edit.removeUnusedTensors();
        QCOMPARE(edit.apply()->graphs[mainGraph].tensors.size(), 2U);
    }

    void refusesToRemoveATensorThatIsStillRead() {
        ModelEdit edit(threeLayers());
        edit.setOrder({OperatorIndex(1), OperatorIndex(2)});
        edit.removeUnusedTensors();
        edit.copyOperator(OperatorIndex(0));
        VERIFY_CONTAINS(errorOf([&] { return edit.apply(); }), "tensor 1 is removed but still used");
    }
};

const Suite<ModelEditTest> modelEditTest;

}  // namespace arenascope::testing

#include "model_edit_test.moc"
