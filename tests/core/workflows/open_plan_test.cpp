#include "core/workflows/open_plan.h"

#include <QTemporaryDir>
#include <nlohmann/json.hpp>

#include "core/formats/plan_json.h"
#include "core/planning/options/option_changes.h"
#include "core/planning/placement.h"
#include "core/planning/search/plan_model.h"
#include "core/workflows/compare.h"
#include "tests/support/dense_models.h"
#include "tests/support/program.h"
#include "tests/support/sample_plans.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class OpenPlanTest : public QObject {
    Q_OBJECT

    Path saved(const Plan& plan) {
        Path file = folder_.filePath("plan.json").toStdString();
        writeFile(file, planJson(plan));
        return file;
    }

    QTemporaryDir folder_;

private slots:
    void aNewBudgetOrPlannerKeepsTheSchedule() {
        const OpenedPlan opened = openPlan(sourcePath("sample_models/residual.circle"), {});
        const PlanOptions options{.runtime = {.planner = Planner::Bump}, .budget = {.ram = 100_B}};
        const PlanPtr changed = withOptions(opened, {}, options);
        QVERIFY(changed->schedule.model == opened.plan->schedule.model);
        QCOMPARE(planJson(*changed), planJson(*planModel(opened.model, options)));
        QVERIFY(withOptions(opened, {}, {.shapes = {.batch = 2}})->schedule.model !=
                opened.plan->schedule.model);
    }

    void aFindingOfOnePlannerComesAndGoesWithIt() {
        ModelBuilder model;
        const TensorIndex input = model.input({1, 10});
        const TensorIndex trunk = addDense(model, input, 16);
        const TensorIndex gate = addDense(model, trunk, 12);
        const TensorIndex gated = model.apply(OpCode::MUL, {gate, addDense(model, trunk, 12)});
        model.output(addDense(model, model.apply(OpCode::SUB, {gated, addDense(model, input, 12)}), 3));
        const Path file =
            saved(*planModel(model.build(), {.runtime = {.name = Runtime::Onert},
                                             .training = {.mode = Mode::Training, .trainLayers = 2}}));
        const PlanPtr bumped = openPlan(file, {.runtime = {.planner = Planner::Bump}}).plan;
        QCOMPARE(findingsText(*bumped, FindingKind::TwoOrders), "");
        VERIFY_CONTAINS(findingsText(*withPlanner(*bumped, Planner::Wic), FindingKind::TwoOrders),
                        "one order");
    }

    void noPlannerIsCreditedWithEditedOffsets() {
        const PlanPtr plan = samplePlan("chain.circle");
        nlohmann::json json = nlohmann::json::parse(planJson(*plan));
        QCOMPARE(parsePlan(json.dump())->schedule.options.runtime.planner, Planner::Wic);
        const BufferId placed = plan->schedule.arenas.front().events.front().id;
        json["buffers"][placed.value]["offset"] = 1 << 20;
        QVERIFY(!parsePlan(json.dump())->schedule.options.runtime.planner);
        QVERIFY(!withBufferAt(*plan, placed, Bytes(1 << 20))->schedule.options.runtime.planner);
    }

    void theHeapHeaderCountsUnderAnyRuntime() {
        PlanOptions options{.runtime = {.name = Runtime::Tflm, .planner = Planner::Heap}};
        const Bytes bare = samplePlan("chain.circle", options)->totalBytes;
        options.runtime.heapHeader = 64_B;
        QVERIFY(samplePlan("chain.circle", options)->totalBytes >= bare + 64_B);
    }

    void overlapsAreWarnedOfWhoeverMadeThem() {
        const PlanPtr plan =
            samplePlan("int8.tflite", {.runtime = {.planner = Planner::Greedy, .overlap = true}});
        QVERIFY(std::ranges::any_of(plan->overlaps, &BufferId::valid));
        VERIFY_CONTAINS(findingsText(*plan, FindingKind::Overlap), "safe on");
    }

    void aSavedPlanDoesNotFitADeviceThatItWasNotMadeFor() {
        const PlanOptions board = onNamedBoard({.device = {.board = "nucleo-f446re"}}, {});
        QCOMPARE(openPlan(saved(*samplePlan("int8.tflite")), board).plan->verdict->fit, Fit::Unknown);
        const Path forTheCpu = saved(*samplePlan("int8.tflite", {.device = {.cpu = Cpu::CortexM7}}));
        QCOMPARE(openPlan(forTheCpu, board).plan->verdict->fit, Fit::Fits);
        VERIFY_CONTAINS(errorOf([&] { openPlan(forTheCpu, {.device = {.cpu = Cpu::Esp32}}); }), "--cpu");
    }

    void aMeasuredTailStaysWithItsModel() {
        const Path model = sourcePath("sample_models/int8.tflite");
        const Path base =
            saved(*samplePlan("int8.tflite", {.runtime = {.alignment = 32_B, .persistent = 16_B}}));
        const PlanOptions lent = compareFiles({model}, base, {}).after.options;
        QCOMPARE(lent.runtime.alignment, 32_B);
        QVERIFY(!lent.runtime.persistent);
        QVERIFY(!compareFiles({model}, model, {.runtime = {.persistent = 16_B}})
                     .before.options.runtime.persistent);
    }
};

const Suite<OpenPlanTest> openPlanTest;

}  // namespace arenascope::testing

#include "open_plan_test.moc"
