#include "core/model_file/model_patch.h"

#include "core/model_file/flat_bytes.h"
#include "core/model_file/model_reader.h"
#include "core/model_file/training_metadata.h"
#include "sample_models/maker/model_builder.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class ModelPatchTest : public QObject {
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

    static ModelPatch settingFirst(const std::vector<float>& values) {
        return {.constants = {{{mainGraph, firstConstant}, std::as_bytes(std::span(values))}}};
    }

private slots:
    void anEmptyPatchKeepsEveryByte() {
        const ModelPtr model = twoSums(false).build();
        QCOMPARE(patchedFile(*model, {}), asText(model->file.bytes));
    }

    void overwritesAConstantWhereItLies() {
        const ModelPtr model = twoSums(false).build();
        const std::vector<float> values{8, 9};
        const ModelPtr patched = readBytes(patchedFile(*model, settingFirst(values)));
        QCOMPARE(patched->file.bytes.size(), model->file.bytes.size());
        QCOMPARE(valuesOf(*patched, firstConstant), values);
        QCOMPARE(valuesOf(*patched, secondConstant), (std::vector<float>{3, 4}));
    }

    void leavesTheOtherOwnerOfASharedBufferAlone() {
        const std::vector<float> values{8, 9};
        const ModelPtr patched = readBytes(patchedFile(*twoSums(true).build(), settingFirst(values)));
        QCOMPARE(valuesOf(*patched, firstConstant), values);
        QCOMPARE(valuesOf(*patched, secondConstant), (std::vector<float>{1, 2}));
        QCOMPARE(
            (patched->graphs[mainGraph].tensors[firstConstant].data.data() - patched->file.bytes.data()) % 16,
            0);
    }

    void addsAndReplacesMetadataBehindWhichTheOriginalSurvives() {
        const ModelPtr model = twoSums(false).build();
        const std::string bytes = patchedFile(
            *model, {.metadata = {{"author", asData("somebody else")}, {"plan", asData("1234")}}});
        QVERIFY(bytes.ends_with(asText(model->file.bytes)));
        QCOMPARE((bytes.size() - model->file.bytes.size()) % 16, 0U);
        const ModelPtr patched = readBytes(bytes);
        QCOMPARE(asText(patched->metadata.at("author")), "somebody else");
        QCOMPARE(asText(patched->metadata.at("plan")), "1234");
        QCOMPARE(patched->signatures.at(0).name, "serve");
        QCOMPARE(patchedFile(*patched, {.metadata = {{"plan", asData("5678")}}}).size(), bytes.size());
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

        const ModelPtr patched =
            readBytes(patchedFile(*readBytes(file.text()), {.metadata = {{"plan", asData("1")}}}));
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

        const ModelPtr patched = readBytes(
            patchedFile(*builder.build(), {.orders = {{mainGraph, {OperatorIndex(1), OperatorIndex(0)}}}}));
        QCOMPARE(patched->graphs[mainGraph].operators.front().inputs[1], secondConstant);
        QVERIFY((readTrainingMetadata(*patched).value_or(TrainingMetadata{}).trainableOps ==
                 TrainableOps{{OperatorIndex(1), TrainedPart::All}}));
    }

    void refusesWhatWouldBreakTheModel() {
        const ModelPtr model = twoSums(false).build();
        const std::vector<float> tooMany{1, 2, 3};
        VERIFY_CONTAINS(errorOf([&] { patchedFile(*model, settingFirst(tooMany)); }),
                        "has 8 bytes of values, not 12");
        const ModelPatch twice{.orders = {{mainGraph, {OperatorIndex(1), OperatorIndex(1)}}}};
        VERIFY_CONTAINS(errorOf([&] { patchedFile(*model, twice); }), "each of the 2 operators once");
    }
};

const Suite<ModelPatchTest> modelPatchTest;

}  // namespace arenascope::testing

#include "model_patch_test.moc"
