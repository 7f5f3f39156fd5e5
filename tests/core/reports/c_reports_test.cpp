#include <QProcess>
#include <QTemporaryDir>

#include "core/formats/plan_json.h"
#include "core/model_file/building/network.h"
#include "core/planning/search/plan_model.h"
#include "core/reports/c_array.h"
#include "core/reports/c_header.h"
#include "core/reports/c_self_test.h"
#include "core/reports/firmware/firmware_report.h"
#include "core/reports/summary.h"
#include "core/workflows/firmware/open_firmware.h"
#include "tests/support/dense_models.h"
#include "tests/support/rewrites.h"
#include "tests/support/runs.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class CReportsTest : public QObject {
    Q_OBJECT

    /// What the C compiler says of the source; empty if it accepts it.
    static QString complaintsAbout(const std::string& source, const QStringList& flags) {
        QProcess compiler;
        compiler.start("c++", QStringList{"-x", "c", "-Wall", "-Wextra", "-Werror", "-"} + flags);
        compiler.write(source.c_str());
        compiler.closeWriteChannel();
        return compiler.waitForFinished() ? QString(compiler.readAllStandardError()) : "no compiler";
    }

    static std::string arenaSizeLine(Bytes size) { return fmt::format("_ARENA_SIZE {}\n", size); }

private slots:
    void theHeaderOffersOnlyTheStockPlannersSize() {
        const ModelPtr model = sampleModel("int8.tflite");
        const PlanPtr own = planModel(model, {.runtime = {.overlap = true}});
        const Bytes stock = planModel(model, {})->requiredBytes;
        QVERIFY(own->requiredBytes < stock);
        VERIFY_CONTAINS(planHeader(*own).c_str(), arenaSizeLine(stock).c_str());
        VERIFY_CONTAINS(planHeader(*own).c_str(),
                        fmt::format("_OWN_PLAN_SIZE {}\n", own->requiredBytes).c_str());

        const std::string resized = planHeader(*planModel(model, {.shapes = {.batch = 2}}));
        QVERIFY(resized.find("_ARENA_SIZE") == std::string::npos);
    }

    void anotherRuntimesHeaderGivesTfliteMicroNoArena() {
        const ModelPtr model = sampleModel("chain.circle");
        for (const Runtime runtime : {Runtime::Ideal, Runtime::Onert, Runtime::OnertMicro}) {
            const PlanOptions options{.runtime = {.name = runtime}};
            for (const std::string& header :
                 {planHeader(*planModel(model, options)),
                  firmwareReport(planFirmware({model, model}, options), "both.h")}) {
                QCOMPARE(complaintsAbout(header, {"-fsyntax-only", "-Wno-unused"}), "");
                VERIFY_CONTAINS(complaintsAbout(header, {"-fsyntax-only", "-DTF_LITE_STATIC_MEMORY"}),
                                "not for TFLite Micro");
                QVERIFY(header.find("REGISTER_OPERATORS") == std::string::npos);
                QCOMPARE(header.find("_ARENA_SIZE") == std::string::npos, runtime == Runtime::Ideal);
            }
        }
    }

    void everySnippetMakesTheResourceVariables() {
        const ModelPtr model = modelWithVariables(3);
        const char* call = "variables = tflite::MicroResourceVariables::Create(allocator, 3);";
        PlanOptions options{.device = {.cpu = Cpu::CortexM7}};
        const PlanPtr plan = planModel(model, options);
        for (const std::string& header : {planHeader(*plan), planHeader(*parsePlan(planJson(*plan)))}) {
            VERIFY_CONTAINS(header.c_str(), call);
            VERIFY_CONTAINS(header.c_str(), "_RESOURCE_VARIABLE_COUNT 3\n");
            QCOMPARE(complaintsAbout(header, {"-fsyntax-only", "-Wno-unused"}), "");
        }
        VERIFY_CONTAINS(cSelfTestSource(selfTestOf(model, {}), "check.c").c_str(), call);
        const ModelPtr plain = sampleModel("int8.tflite");
        QVERIFY(planHeader(*planModel(plain, options)).find("Variables") == std::string::npos);
        const std::string both = firmwareReport(planFirmware({plain, model}, options), "both.h");
        VERIFY_CONTAINS(both.c_str(), "BOTH_MODEL2_RESOURCE_VARIABLE_COUNT 3\n");
        VERIFY_CONTAINS(both.c_str(), "interpreter1(model1, resolver, allocator);");
        VERIFY_CONTAINS(both.c_str(), "interpreter2(model2, resolver, allocator, variables2);");

        const SplitSizes& split = *plan->schedule.split;
        options.budget.banks = {{"dtcm", split.headPart(plan->totalBytes)}, {"sram", split.tailPart}};
        const std::string summary = planSummary(*planModel(model, options));
        VERIFY_CONTAINS(summary.c_str(), "sizeof head");
        VERIFY_CONTAINS(summary.c_str(), call);
    }

    void theHeaderOfARewriteDoesNotNameTheOriginal() {
        const Rewrite result = optimized(sampleModel("int8.tflite"),
                                         {.runtime = {.overlap = true}, .device = {.cpu = Cpu::Host}});
        VERIFY_CONTAINS(planHeader(*result.plan).c_str(),
                        ("INT8_OPTIMIZED" + arenaSizeLine(result.plan->requiredBytes)).c_str());
    }

    void theHeaderRegistersTheOperatorsOfSubgraphsThatNeverRun() {
        ModelBuilder builder;
        builder.output(builder.apply(OpCode::RELU, {builder.input({4})}));
        builder.addGraph();
        builder.output(builder.apply(OpCode::TANH, {builder.input({4})}));
        const std::string header = planHeader(*planModel(builder.build(ModelFormat::Tflite), {}));
        VERIFY_CONTAINS(header.c_str(), "AddTanh()");
        VERIFY_CONTAINS(header.c_str(), "_OPERATOR_COUNT 2");
    }

    void anArrayStopsOnlyTheBuildsThatItIsUnsafeIn() {
        Network net(1);
        net.builder.output(net.conv(net.input({1, 24, 24, 16}, ElementType::Int8), 16, 1));
        const Rewrite result = optimized(net.builder.build(ModelFormat::Tflite),
                                         {.runtime = {.overlap = true}, .device = {.cpu = Cpu::Host}});
        const std::string array = cArraySource(result.model->file.bytes, "a.c", overlapHazards(*result.plan));
        QCOMPARE(complaintsAbout(array, {"-fsyntax-only"}), "");
        QCOMPARE(complaintsAbout(array, {"-fsyntax-only", "-DCMSIS_NN", "-D__ARM_FEATURE_MVE"}), "");
        VERIFY_CONTAINS(complaintsAbout(array, {"-fsyntax-only", "-DCMSIS_NN"}), "can compute wrong results");
    }

    void theSelfTestPassesTheModelAndFailsAnother_data() {
        QTest::addColumn<bool>("quantised");
        QTest::newRow("float") << false;
        QTest::newRow("int8") << true;
    }

    void theSelfTestPassesTheModelAndFailsAnother() {
        QFETCH(bool, quantised);
        ModelBuilder builder;
        const TensorIndex input =
            quantised ? builder.input({700}, ElementType::Int8, {{1}, {0}}) : builder.input({700});
        builder.output(builder.apply(OpCode::RELU, {input}));
        const SelfTest test = selfTestOf(builder.build(ModelFormat::Tflite), {});
        QVERIFY(test.outputsVary());

        // The firmware's model is a RELU without an argument, and a plain copy with one.
        const std::string firmware = cSelfTestSource(test, "check.c") + R"(
            static VALUE in[700], out[700];
            static int invoke(void* copies) {
                for (int i = 0; i < 700; ++i) out[i] = copies || in[i] > 0 ? in[i] : 0;
                return 0;
            }
            int main(int count, char** words) {
                void* inputs[] = {in};
                const void* outputs[] = {out};
                return check_run(inputs, outputs, invoke, count > 1 ? words : 0) != 0;
            })";
        const QTemporaryDir folder;
        const QString program = folder.filePath("check");
        QCOMPARE(complaintsAbout(firmware, {"-std=c99", "-pedantic", "-o", program,
                                            quantised ? "-DVALUE=int8_t" : "-DVALUE=float"}),
                 "");
        QCOMPARE(QProcess::execute(program, {}), 0);
        QCOMPARE(QProcess::execute(program, {"copy"}), 1);
    }
};

const Suite<CReportsTest> cReportsTest;

}  // namespace arenascope::testing

#include "c_reports_test.moc"
