#include "core/formats/plan_json.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <random>

#include "core/execution/execution.h"
#include "core/formats/origin.h"
#include "core/model_file/building/model_builder.h"
#include "core/planning/placement.h"
#include "core/planning/search/plan_model.h"
#include "core/reports/summary.h"
#include "core/workflows/open_plan.h"
#include "tests/support/sample_plans.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class PlanJsonTest : public QObject {
    Q_OBJECT

    /// Replaces the first match.
    static std::string edited(const std::string& json, const char* pattern, const char* replacement) {
        QString text = QString::fromStdString(json);
        const QRegularExpressionMatch match = QRegularExpression(pattern).match(text);
        require(match.hasMatch(), "the plan has no {}", pattern);
        return text.replace(match.capturedStart(), match.capturedLength(), replacement).toStdString();
    }

    static std::vector<PlanOptions> variedOptions() {
        return {
            {.shapes = {.batch = 3}, .runtime = {.name = Runtime::Onert}},
            {.runtime = {.name = Runtime::OnertMicro, .keepInput = true}},
            {.runtime = {.name = Runtime::Tflm, .scratch = {{"CONV_2D", 512_B}}}, .budget = {.ram = 9000_B}},
            {.runtime = {.name = Runtime::Ideal, .planner = Planner::Greedy, .overlap = true}},
            {.shapes = {.batch = 2},
             .runtime = {.name = Runtime::Onert},
             .training = {.mode = Mode::Training, .optimizer = Optimizer::Adam}},
            {.shapes = {.batch = 2},
             .runtime = {.name = Runtime::OnertMicro},
             .training = {.mode = Mode::Training}},
            {.shapes = {.batch = 4},
             .runtime = {.name = Runtime::Ideal, .planner = Planner::Greedy},
             .training = {.mode = Mode::Training, .microBatch = 2}}};
    }

private slots:
    void savesWhatItLoaded() {
        const ModelPtr model = sampleModel("shapes.circle");
        for (const PlanOptions& options : variedOptions()) {
            const std::string json = planJson(*planModel(model, options));
            QCOMPARE(planJson(*parsePlan(json, model)), json);
            QCOMPARE(planJson(*parsePlan(json)), json);
        }
    }

    void opensATrainingPlanThatGoesBackThroughACall() {
        ModelBuilder builder;
        const GraphIndex branch = builder.addGraph();
        builder.output(builder.apply(OpCode::RELU, {builder.input({1, 1})}));
        builder.select(mainGraph);
        const TensorIndex dense =
            builder.apply(OpCode::FULLY_CONNECTED, {builder.input({1, 1}), builder.floats({1, 1}, {2})});
        const TensorIndex result = builder.tensor({1, 1});
        builder.add({OpCode::IF,
                     {builder.constant({1}, ElementType::Bool, asData("\1")), dense},
                     {result},
                     {.firstChild = branch, .secondChild = branch}});
        builder.output(result);
        const ModelPtr model = builder.build();
        const std::string json = planJson(*planModel(model, {.training = {.mode = Mode::Training}}));
        QCOMPARE(planJson(*parsePlan(json, model)), json);
    }

    void opensAPlanThatGivesAnEmptyInputABatch() {
        ModelBuilder builder;
        builder.output(builder.apply(OpCode::RELU, {builder.input({1, 0})}));
        const ModelPtr model = builder.build();
        const std::string json = planJson(*planModel(model, {.shapes = {.batch = 2}}));
        QCOMPARE(planJson(*parsePlan(json, model)), json);
    }

    void plansAgainWithoutTheModel() {
        PlanOptions options{.runtime = {.name = Runtime::Onert, .planner = Planner::Bump},
                            .training = {.mode = Mode::Training}};
        const PlanPtr saved = parsePlan(planJson(*samplePlan("shapes.circle", options)));
        options.runtime.planner = Planner::Wic;
        QVERIFY(withPlanner(*saved, Planner::Wic)->offsets == samplePlan("shapes.circle", options)->offsets);
    }

    void aLoadedPlanRunsAlike() {
        const ModelPtr model = sampleModel("residual.circle");
        const PlanPtr plan = planModel(model, {.shapes = {.batch = 2}, .runtime = {.name = Runtime::Ideal}});
        Execution planned(plan);
        Execution loaded(parsePlan(planJson(*plan), model));
        planned.run();
        loaded.run();
        QVERIFY(planned.output(0).data == loaded.output(0).data);
    }

    void anEditedOffsetIsAFinding() {
        const std::string json = planJson(*samplePlan("chain.circle", {.runtime = {.name = Runtime::Tflm}}));
        const PlanPtr plan = parsePlan(edited(json, R"("offset": [1-9]\d*)", R"("offset": 0)"));
        QVERIFY(plan->hasErrors());
        QCOMPARE(plan->findings.front().kind, FindingKind::Collision);
    }

    void totalsAreNotTakenOnTrust() {
        const PlanPtr plan = samplePlan("int8.tflite");
        const std::string json =
            edited(planJson(*plan), R"("required_bytes": \d+)", R"("required_bytes": 1)");
        QCOMPARE(parsePlan(json)->requiredBytes, plan->requiredBytes);
    }

    void refusesAnotherModel() {
        const std::string json = planJson(*samplePlan("chain.circle"));
        VERIFY_CONTAINS(errorOf([&] { parsePlan(json, sampleModel("residual.circle")); }),
                        "made for another model");
    }

    void namesThePlaceOfAFault() {
        const ModelPtr model = sampleModel("chain.circle");
        const std::string json = planJson(*planModel(model, {.runtime = {.name = Runtime::Tflm}}));
        const std::vector<std::array<const char*, 3>> faults{
            {R"("version": 1)", R"("version": 2)", "version 2"},
            {R"("size": \d+)", R"("size": -4)", "buffers: entry 0: size: -4"},
            {R"("size": \d+)", R"("size": 4)", "buffer 0 has 4 bytes"},
            {R"("role": "input")", R"("role": [])", "role: expected a text"},
            {R"("role": "input")", R"("role": "input", "alias_of": 0)", "alias of itself"},
            {R"("last": 0)", R"("last": 99)", "buffer 0: its life"},
            {R"("kind": "claim")", R"("kind": "release")", "claimed once"},
            {R"("buffer": 0, "access")", R"("buffer": 77, "access")", "step 0: there is no buffer 77"},
            {R"("buffer": 0, "access")", R"("buffer": 1, "access")", "does not hold"},
            {R"("forward", "op": 0)", R"("forward", "op": 40)", "no operator 40"},
            {R"("forward", "op": 0)", R"("forward", "op": 0, "children": [0])", "routine 0"},
            {R"("steps": \[)", R"("steps": )", "not valid JSON"}};
        for (const auto& fault : faults) {
            VERIFY_CONTAINS(errorOf([&] { parsePlan(edited(json, fault[0], fault[1]), model); }), fault[2]);
        }
    }

    void aDamagedPlanIsRefusedOrRuns() {
        const ModelPtr model = sampleModel("shapes.circle");
        std::mt19937 chance(1);
        std::map<bool, int> outcomes;
        for (const PlanOptions& options : variedOptions()) {
            const QString json = QString::fromStdString(planJson(*planModel(model, options)));
            std::vector<QRegularExpressionMatch> numbers;
            for (const auto& match : QRegularExpression(R"((?<=[:,] |\[)\d+(?=[,}\]]))").globalMatch(json)) {
                numbers.push_back(match);
            }
            for (int round = 0; round < 60; ++round) {
                const QRegularExpressionMatch& number = numbers[chance() % numbers.size()];
                const std::array values{"-1", "0", "1", "2", "7", "4096", "null"};
                QString damaged = json;
                damaged.replace(number.capturedStart(), number.capturedLength(),
                                values[chance() % values.size()]);
                const QString error = errorOf<std::runtime_error>([&] {
                    const PlanPtr plan = parsePlan(damaged.toStdString(), model);
                    planSummary(*withPlanner(*plan, Planner::Greedy));
                    Execution(plan, {.check = true}).run();
                });
                ++outcomes[error.isEmpty()];
            }
        }
        QVERIFY(outcomes[true] > 50 && outcomes[false] > 50);
    }

    void keepsOddNames() {
        const std::string json = planJson(*planModel(oddlyNamedModel(), {}));
        const QJsonArray buffers =
            QJsonDocument::fromJson(QByteArray::fromStdString(json))["buffers"].toArray();
        QCOMPARE(buffers[2]["name"].toString(), "a,\"b\"\nc");
        QVERIFY(buffers[4]["name"].toString().startsWith(QChar::ReplacementCharacter));
    }

    void hashesAsEveryoneDoes() {
        QCOMPARE(sha256Of(asData("abc")), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    }
};

const Suite<PlanJsonTest> planJsonTest;

}  // namespace arenascope::testing

#include "plan_json_test.moc"
