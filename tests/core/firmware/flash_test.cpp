#include <numeric>

#include "core/formats/packed_numbers.h"
#include "core/model_file/appended_zip.h"
#include "core/model_file/building/model_builder.h"
#include "core/model_file/file_account.h"
#include "core/model_file/model_reader.h"
#include "core/planning/search/plan_model.h"
#include "core/reports/layer_report.h"
#include "tests/support/random_network.h"
#include "tests/support/rewrites.h"
#include "tests/support/sample_plans.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class FlashTest : public QObject {
    Q_OBJECT

    /// Two equal constants of 1,024 bytes, a name of 500 letters, and 2,000 bytes of metadata.
    static ModelPtr wastefulModel() {
        ModelBuilder builder;
        TensorIndex value = builder.input({1, 256});
        builder[value].name = std::string(500, 'n');
        for (int count = 0; count < 2; ++count) {
            value = builder.apply(OpCode::ADD, {value, builder.floats({1, 256}, std::vector(256, 0.5F))});
        }
        builder.output(value);
        builder.addMetadata("CONVERSION_METADATA", asData(std::string(2000, 'm')));
        return builder.build(ModelFormat::Tflite);
    }

    /// A model with this metadata, and after it a zip archive with an empty labels.txt.
    static ModelPtr modelWithLabels(const std::string& metadataName) {
        ModelBuilder builder;
        const TensorIndex input = builder.input({1, 4});
        builder[input].name = std::string(100, 'n');
        builder.output(builder.apply(OpCode::NEG, {input}));
        builder.addMetadata(metadataName, asData("content"));
        std::string file(asText(builder.build(ModelFormat::Tflite)->file.bytes));
        const auto start = static_cast<std::uint32_t>(file.size());
        file += "PK\x03\x04" + std::string(22, '\0');
        appendPacked(file, std::array<std::uint16_t, 2>{10, 0});
        file += "labels.txt";
        file += "PK\x01\x02" + std::string(24, '\0');
        appendPacked(file, std::array<std::uint16_t, 7>{10});
        appendPacked(file, start);
        file += "labels.txtPK\x05\x06";
        appendPacked(file, std::array<std::uint16_t, 4>{0, 0, 1, 1});
        appendPacked(file, std::array<std::uint32_t, 2>{56, start + 40});
        appendPacked(file, std::uint16_t{0});
        return parseModel(copyToSharedData(asData(file)), "labelled.tflite");
    }

private slots:
    void strippingDropsTheFilesOfTheAppsMetadata() {
        const ModelPtr model = modelWithLabels("TFLITE_METADATA");
        const Rewrite result = optimized(model, {}, {.strip = true});
        QCOMPARE(result.changes.back(), "Dropped: metadata TFLITE_METADATA, appended file labels.txt.");
        const ModelPtr small = result.model;
        QVERIFY(!small->metadata.contains("TFLITE_METADATA"));
        QCOMPARE(asText(small->file.bytes).find("labels.txt"), std::string_view::npos);
    }

    void strippingKeepsWhatItDoesNotKnow() {
        const ModelPtr model = modelWithLabels("front end");
        const Rewrite result = optimized(model, {}, {.strip = true});
        QVERIFY(
            result.changes.back().ends_with("may read it: metadata front end, appended file labels.txt."));
        const ModelPtr small = result.model;
        QVERIFY(small->file.bytes.size() < model->file.bytes.size());
        QCOMPARE(asText(small->metadata.at("front end")), asText(model->metadata.at("front end")));
        QCOMPARE(zipAtEndOf(small->file.bytes).value().storedStart,
                 asText(small->file.bytes).find("PK\x03\x04"));
    }

    void eachPartOfAFileIsCountedForWhatItIs() {
        FileAccount account = accountOf(*wastefulModel());
        QCOMPARE(account[FileUse::Constants], 2048_B);
        QVERIFY(account[FileUse::Names] > 500_B && account[FileUse::Names] < 700_B);
        QVERIFY(account[FileUse::Metadata] > 2000_B && account[FileUse::Metadata] < 2100_B);
        QVERIFY(account[FileUse::Padding] < 100_B);
    }

    void strippingDropsWhatIsNeverReadAndJoinsEqualConstants() {
        const Rewrite result = optimized(wastefulModel(), {}, {.strip = true});
        QVERIFY(result.verification.get().ran);
        FileAccount account = accountOf(*result.model);
        QCOMPARE(account[FileUse::Constants], 1024_B);
        QCOMPARE(account[FileUse::Names], 0_B);
        QVERIFY(!result.model->metadata.contains("CONVERSION_METADATA"));
        QVERIFY(result.model->file.bytes.size() < 1024 + 600);
    }

    void aStrippedNetworkKeepsItsPlanAndItsOutputs() {
        for (std::uint32_t seed = 0; seed < 12; ++seed) {
            const ModelPtr model = randomNetwork(seed);
            const PlanOptions options{.runtime = {.overlap = seed % 2 == 0}, .device = {.cpu = Cpu::Host}};
            const Rewrite full = optimized(model, options);
            const Rewrite small = optimized(model, options, {.strip = true});
            QVERIFY(small.model->file.bytes.size() < full.model->file.bytes.size());
            QCOMPARE(planModel(small.model, {})->requiredBytes, full.plan->requiredBytes);
            QVERIFY(verifyRewrite(model, small.plan).ran);
        }
    }

    void aRuntimeThatReadsNamesIsNotStrippedFor() {
        VERIFY_CONTAINS(errorOf([] { optimized(sampleModel("chain.circle"), {}, {.strip = true}); }),
                        "onert");
    }

    void theLayersAddUpToTheModel() {
        const PlanPtr plan = samplePlan("int8.tflite", {.device = {.cpu = Cpu::CortexM4}});
        const std::vector<Layer> layers = layersOf(*plan);
        const auto sumOf = [&](Bytes Layer::*part) {
            return std::transform_reduce(layers.begin(), layers.end(), 0_B, std::plus{}, std::mem_fn(part));
        };
        QCOMPARE(layers.size(), plan->schedule.model->graphs.front().operators.size());
        QCOMPARE(sumOf(&Layer::weights), accountOf(*plan->schedule.model).at(FileUse::Constants));
        QVERIFY(sumOf(&Layer::scratch) > 0_B);
        QVERIFY(sumOf(&Layer::tail) > 0_B && sumOf(&Layer::tail) < plan->outside.front().bytes);
        QCOMPARE(std::ranges::max(layers, {}, &Layer::live).live, plan->lowerBound);
    }

    void aDenseLayersRowHasItsFigures() {
        ModelBuilder builder;
        const TensorIndex result = builder.apply(
            OpCode::FULLY_CONNECTED, {builder.input({1, 8}), builder.floats({4, 8}, std::vector(32, 1.0F))});
        builder[result].name = "=<b>";
        builder.output(result);
        const PlanPtr plan = planModel(builder.build(ModelFormat::Tflite), {});
        VERIFY_CONTAINS(layersCsv(*plan).c_str(),
                        "\n0,0,0,FULLY_CONNECTED,'=<b>,1x8,1x4,float32,float32,128,32,0,");
        VERIFY_CONTAINS(layersHtml(*plan).c_str(), "=&lt;b&gt;");
    }
};

const Suite<FlashTest> flashTest;

}  // namespace arenascope::testing

#include "flash_test.moc"
