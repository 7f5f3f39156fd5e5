#include "core/reports/text_report.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

#include "core/planning/search/plan_model.h"
#include "core/reports/c_header.h"
#include "core/reports/page.h"
#include "core/tables/csv_table.h"
#include "tests/support/sample_plans.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class TextReportTest : public QObject {
    Q_OBJECT

    static QJsonDocument jsonReport(const Plan& plan, const char* file) {
        return QJsonDocument::fromJson(QByteArray::fromStdString(textReport(plan, file)));
    }

private slots:
    void theSameInputGivesTheSameBytes() {
        for (const TextReportFormat& format : textReportFormats()) {
            const Path file = "report" + std::string(format.suffix);
            QCOMPARE(textReport(*samplePlan("int8.tflite"), file),
                     textReport(*samplePlan("int8.tflite"), file));
        }
        QVERIFY(isTextReport("A.Trace.JSON"));
        QVERIFY(!isTextReport("plan.doc"));
    }

    void theSummaryStatesTheBytesUnderstood() {
        const PlanPtr plan = samplePlan("chain.circle", {.runtime = {.name = Runtime::Tflm},
                                                         .budget = {.ram = 32768_B, .reserve = 8000_B}});
        const QString summary = QString::fromStdString(textReport(*plan, "a.txt"));
        VERIFY_CONTAINS(summary, QString::fromStdString("Requires " + exactSize(plan->requiredBytes)));
        VERIFY_CONTAINS(summary, QRegularExpression("RAM +32,768 +8,000 "));
        VERIFY_CONTAINS(summary, "over budget");
        VERIFY_CONTAINS(summary, "t3 (18.0 KiB)");
    }

    void theTableKeepsNamesAsText() {
        const PlanPtr plan = planModel(oddlyNamedModel(), {});
        const auto table = CsvTable::withColumns(textReport(*plan, "a.csv"), "a.csv", {"name", "offset"});
        QCOMPARE(table.rows(), plan->schedule.buffers.size());
        QCOMPARE(table.text(1, table.column("name")), "'=1+1");
        QCOMPARE(table.text(2, table.column("name")), "a,\"b\"\nc");
        QCOMPARE(table.wholeNumber(1, table.column("offset")), plan->offsets[BufferId(1)].value);
    }

    void markdownKeepsNamesAsText() {
        const std::string markdown =
            pageAsMarkdown({"<b>", "CONV_2D _a_", {{"x", {{"y"}}, {{"a|b\n[c](d) @e"}}}}});
        QCOMPARE(
            markdown,
            "## &lt;b&gt;\n\nCONV_2D \\_a\\_\n\n### x\n\n| y |\n| --- |\n| a\\|b?\\[c\\](d) @&#8203;e |\n");
    }

    void theHeaderCompiles() {
        const PlanPtr plan = planModel(oddlyNamedModel(), {});
        const QString header = QString::fromStdString(textReport(*plan, "a.h"));
        const QString use = QString(R"(
            static_assert(@_ARENA_SIZE == %1 && @_OPERATOR_COUNT == 1 && sizeof @_buffers > 0);
            struct Resolver { void AddSoftmax(); };
            void add(Resolver& resolver) { @_REGISTER_OPERATORS(resolver); })")
                                .arg(plan->requiredBytes.value);
        const QString prefix = header.section("#ifndef ", 1).section("_PLAN_H", 0, 0);
        QProcess compiler;
        compiler.start("c++",
                       {"-fsyntax-only", "-Wall", "-Werror", "-trigraphs", "-std=c++17", "-x", "c++", "-"});
        compiler.write(
            (header + QString(use).replace("@_buffers", prefix.toLower() + "_buffers").replace('@', prefix))
                .toUtf8());
        compiler.closeWriteChannel();
        QVERIFY(compiler.waitForFinished());
        QVERIFY2(compiler.exitCode() == 0, compiler.readAllStandardError());
    }

    void namesTheResolversMethods() {
        QCOMPARE(resolverMethod("DEPTHWISE_CONV_2D"), "AddDepthwiseConv2D");
        QCOMPARE(resolverMethod("L2_NORMALIZATION"), "AddL2Normalization");
        QCOMPARE(resolverMethod("BATCH_MATMUL"), "AddBatchMatMul");
        QCOMPARE(resolverMethod("SignalRfft"), "AddRfft");
        QCOMPARE(resolverMethod("SignalOfMyOwn"), "");
    }

    void mondrianGetsLivesThatExcludeTheirEnd() {
        const QJsonDocument trace = jsonReport(
            *samplePlan("chain.circle", {.runtime = {.name = Runtime::Tflm}}), "a.tracealloc.json");
        QCOMPARE(trace["schema_version"].toInt(), 1);
        QCOMPARE(trace["segments"][0]["size"].toInt(), 25344);
        const QJsonValue input = trace["segments"][0]["allocations"][0];
        QCOMPARE(input["origin"].toString(), "input");
        QCOMPARE(input["alive_from"].toInt(-1), 0);
        QCOMPARE(input["alive_till"].toInt(), 1);
    }

    void slicesOfOneTrackNeverCross() {
        const PlanPtr plan = samplePlan("branching.circle", {.runtime = {.name = Runtime::Tflm}});
        std::map<std::pair<int, int>, int> ends;
        std::size_t slices = 0;
        const QJsonArray events = jsonReport(*plan, "a.trace.json")["traceEvents"].toArray();
        for (const auto& entry : events) {
            if (const QJsonObject event = entry.toObject(); event["ph"] == "X") {
                int& end = ends[{event["pid"].toInt(), event["tid"].toInt()}];
                QVERIFY(event["ts"].toInt() >= end);
                end = event["ts"].toInt() + event["dur"].toInt();
                ++slices;
            }
        }
        QCOMPARE(slices, plan->schedule.steps.size() + plan->schedule.buffers.size());
    }
};

const Suite<TextReportTest> textReportTest;

}  // namespace arenascope::testing

#include "text_report_test.moc"
