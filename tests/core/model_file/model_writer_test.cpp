
#include "core/model_file/building/model_builder.h"
#include "core/model_file/model_edit.h"
#include "core/model_file/model_reader.h"
#include "core/model_file/offline_plan.h"
#include "core/model_file/training_metadata.h"
#include "core/planning/search/plan_model.h"
#include "tests/support/flat_bytes.h"
#include "tests/support/rewrites.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class ModelWriterTest : public QObject {
    Q_OBJECT

    static constexpr TensorIndex firstConstant{1};
    static constexpr TensorIndex secondConstant{2};
    static constexpr int buffersField = 4;

    /// Two independent ADDs, whose constants share one buffer if `shared`.
    static ModelBuilder twoSums(bool shared) {
        ModelBuilder builder;
        const TensorIndex input = builder.input({2});
        builder.floats({2}, {1, 2});
        builder.floats({2}, {3, 4});
        if (shared) {
            builder[secondConstant].data = builder[firstConstant].data;
        }
        builder.output(builder.apply(OpCode::ADD, {input, firstConstant}));
        builder.output(builder.apply(OpCode::ADD, {input, secondConstant}));
        builder.addMetadata("author", asData("someone"));
        builder.addSignature({.name = "serve", .graph = mainGraph, .inputs = {{"x", input}}});
        return builder;
    }

    static ModelPtr readBytes(std::string_view bytes) {
        return parseModel(copyToSharedData(asData(bytes)), "patched");
    }

    static std::vector<float> valuesOf(const Model& model, TensorIndex tensor) {
        const auto values = viewAs<float>(model.graphs[mainGraph].tensors[tensor].data);
        return {values.begin(), values.end()};
    }

    static ModelPtr settingFirst(const ModelPtr& model, const std::vector<float>& values) {
        ModelEdit edit(model);
        edit[firstConstant].data = std::as_bytes(std::span(values));
        return edit.apply();
    }

    static ModelPtr withEntries(const ModelPtr& model, const std::map<std::string, std::string>& entries) {
        ModelEdit edit(model);
        for (const auto& [name, content] : entries) {
            edit.setMetadata(name, asData(content));
        }
        return edit.apply();
    }

    static ModelPtr inOrder(const ModelPtr& model, int first, int second) {
        ModelEdit edit(model);
        edit.setOrder({OperatorIndex(first), OperatorIndex(second)});
        return edit.apply();
    }

private slots:
    void anEmptyEditKeepsEveryByte() {
        const ModelPtr model = twoSums(false).build();
        QCOMPARE(asText(ModelEdit(model).apply()->file.bytes), asText(model->file.bytes));
    }

    void overwritesAConstantWhereItLies() {
        const ModelPtr model = twoSums(false).build();
        const std::vector<float> values{8, 9};
        const ModelPtr patched = settingFirst(model, values);
        QCOMPARE(patched->file.bytes.size(), model->file.bytes.size());
        QCOMPARE(valuesOf(*patched, firstConstant), values);
        QCOMPARE(valuesOf(*patched, secondConstant), (std::vector<float>{3, 4}));
    }

    void leavesTheOtherOwnerOfASharedBufferAlone() {
        const std::vector<float> values{8, 9};
        const ModelPtr patched = settingFirst(twoSums(true).build(), values);
        QCOMPARE(valuesOf(*patched, firstConstant), values);
        QCOMPARE(valuesOf(*patched, secondConstant), (std::vector<float>{1, 2}));
        QCOMPARE(
            (patched->graphs[mainGraph].tensors[firstConstant].data.data() - patched->file.bytes.data()) % 16,
            0);
    }

    void addsAndReplacesMetadataBehindWhichTheOriginalSurvives() {
        const ModelPtr model = twoSums(false).build();
        const std::string bytes(
            asText(withEntries(model, {{"author", "somebody else"}, {"plan", "1234"}})->file.bytes));
        QVERIFY(bytes.ends_with(asText(model->file.bytes)));
        QCOMPARE((bytes.size() - model->file.bytes.size()) % 16, 0U);
        const ModelPtr patched = readBytes(bytes);
        QCOMPARE(asText(patched->metadata.at("author")), "somebody else");
        QCOMPARE(asText(patched->metadata.at("plan")), "1234");
        QCOMPARE(patched->signatures.at(0).name, "serve");
        QCOMPARE(withEntries(patched, {{"plan", "5678"}})->file.bytes.size(), bytes.size());
    }

    void followsDataThatLiesAfterTheFlatbuffer() {
        const ModelPtr model = twoSums(false).build();
        FlatBytes file(model->file.bytes);
        file.grow(6, 8);  // The vtable's 10 bytes then leave the table's 64-bit fields aligned.
        const auto table = file.addTable({0, 8, 16}, 24);
        const std::vector<float> values{5, 6};
        const auto data = file.grow(8, 16);
        file.write(data, std::as_bytes(std::span(values)));
        file.set<std::uint64_t>(table + 8, data);
        file.set<std::uint64_t>(table + 16, 8);
        const std::size_t buffer = model->graphs[mainGraph].tensors[firstConstant].fileBuffer;
        file.link(file.elements(file.root(), buffersField).first + 4 * buffer, table);

        const ModelPtr patched = withEntries(readBytes(file.text()), {{"plan", "1"}});
        QVERIFY(patched->graphs[mainGraph].tensors[firstConstant].storedAfterFlatbuffer);
        QCOMPARE(valuesOf(*patched, firstConstant), values);
    }

    void reordersOperatorsAndTheTrainableOnesWithThem() {
        FlatBytes training;
        training.write(training.grow(8, 4) + 4, asData("CTR0"));
        const auto root = training.addTable({0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4}, 8);
        training.link(0, root);
        training.link(root + 4, training.addVector(1, 4));
        ModelBuilder builder = twoSums(false);
        builder.addMetadata("CIRCLE_TRAINING", asData(training.text()));

        const ModelPtr patched = inOrder(builder.build(), 1, 0);
        QCOMPARE(patched->file.bytes.size(), builder.serialize().size());
        QCOMPARE(patched->graphs[mainGraph].operators.front().inputs[1], secondConstant);
        QVERIFY((readTrainingMetadata(*patched).value_or(TrainingMetadata{}).trainableOps ==
                 TrainableOps{{OperatorIndex(1), TrainedPart::All}}));
    }

    void refusesWhatWouldBreakTheModel() {
        const ModelPtr model = twoSums(false).build();
        VERIFY_CONTAINS(errorOf([&] { settingFirst(model, {1}); }), "4 bytes of data");
        VERIFY_CONTAINS(errorOf([&] { inOrder(model, 1, 1); }), "operator 1 twice");
    }

    void anOfflinePlanOutlivesOnlyChangesThatKeepItTrue() {
        const ModelPtr planned = withOfflinePlan(twoSums(false).build(ModelFormat::Tflite), {});
        QVERIFY(offlineOffsetsOf(*settingFirst(planned, {8, 9})) == offlineOffsetsOf(*planned));
        QVERIFY(planned->metadata.contains(offlinePlanName));
        QVERIFY(!inOrder(planned, 1, 0)->metadata.contains(offlinePlanName));
    }

    void aCompressedConstantKeepsItsTableAtANewIndex() {
        ModelBuilder builder;
        const TensorIndex input = builder.input({8});
        builder.tensor({1});
        const TensorIndex sum = builder.tensor({8});
        const std::vector<float> table{2, 3};
        const TensorIndex packed = builder.compressedConstant({8}, ElementType::Float32, asData("\x0f"),
                                                              {std::as_bytes(std::span(table)), 1});
        builder.add({OpCode::ADD, {input, packed}, {sum}});
        builder.output(sum);
        ModelEdit edit(builder.build(ModelFormat::Tflite));
        edit.removeUnusedTensors();
        const ModelPtr model = edit.apply();
        const Tensor& moved = model->graphs[mainGraph].tensors[TensorIndex(1)];
        QVERIFY(moved.lookupTable && std::ranges::equal(viewAs<float>(moved.lookupTable->values), table));
    }
};

const Suite<ModelWriterTest> modelWriterTest;

}  // namespace arenascope::testing

#include "model_writer_test.moc"
