#include "core/planning/runtimes/schedule_builder.h"

#include "core/execution/execution.h"
#include "core/planning/search/plan_model.h"
#include "tests/support/dense_models.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class ScheduleBuilderTest : public QObject {
    Q_OBJECT

private slots:
    void laysCalledGraphsInline() {
        ScheduleBuilder builder(doublingLoop(), {});
        const std::vector<GraphCall> calls = builder.addForwardPass();
        const Schedule schedule = std::move(builder).finish();
        std::string types;
        for (const Step& step : schedule.steps) {
            types += step.type + " ";
        }
        QCOMPARE(types, "RELU WHILE ENTER LESS ENTER ADD ADD RELU NEG ");
        QCOMPARE(calls.size(), 3U);
        QCOMPARE(schedule.buffers[calls[0].buffers[TensorIndex(0)]].first, StepIndex(-1));
        // The loop's argument lives through both of its subgraphs.
        QCOMPARE(schedule.buffers[calls[0].buffers[TensorIndex(2)]].last, StepIndex(7));
    }

    void everyRuntimeRunsALoop() {
        for (const Runtime runtime : {Runtime::Tflm, Runtime::Onert, Runtime::OnertMicro}) {
            const PlanPtr plan = planModel(doublingLoop(), {.runtime = {.name = runtime}});
            QCOMPARE(errorsText(*plan), "");
            Execution execution(plan, {.check = true});
            const std::vector<float> input{1, -2, 3, 4, 5, 6, 7, 8};
            execution.setInput(0, std::as_bytes(std::span(input)));
            execution.run();
            QVERIFY(execution.faults().empty());
            QCOMPARE(storedValues(ElementType::Float32, execution.output(0).data),
                     (std::vector<double>{-8, 0, -24, -32, -40, -48, -56, -64}));
        }
    }

    void findsAResourceVariableThroughASubgraphsArgument() {
        ModelBuilder model;
        const GraphIndex branch = model.addGraph();
        const TensorIndex parameter = model.input({}, ElementType::Resource);
        const TensorIndex stored = model.tensor({1, 6});
        model.add({OpCode::READ_VARIABLE, {parameter}, {stored}});
        model.output(stored);
        model.select(mainGraph);
        const TensorIndex condition = model.input({}, ElementType::Bool);
        const TensorIndex value = model.input({1, 6});
        const TensorIndex handle = model.tensor({}, ElementType::Resource);
        const TensorIndex result = model.tensor({1, 6});
        model.add({OpCode::VAR_HANDLE, {}, {handle}, {.present = true, .sharedName = "history"}});
        model.add({OpCode::ASSIGN_VARIABLE, {handle, value}, {}});
        model.add({OpCode::IF,
                   {condition, handle},
                   {result},
                   {.present = true, .firstChild = branch, .secondChild = branch}});
        model.output(result);

        const PlanPtr plan = planModel(model.build(), {.runtime = {.name = Runtime::Tflm}});
        const BufferId variable = keyedBuffer(*plan, "var0");
        QCOMPARE(plan->schedule.buffers[variable].name, "history");
        QCOMPARE(plan->schedule.buffers[variable].storage, Storage::Carried);
        QCOMPARE(plan->uses[variable].size(), 3U);
        const auto& tail = std::ranges::find(plan->outside, "persistent", &OutsidePart::name)->entries;
        QCOMPARE(std::ranges::count_if(tail,
                                       [](const OutsidePart::Entry& entry) {
                                           return entry.label.find("ASSIGN_VARIABLE") != std::string::npos &&
                                                  entry.bytes >= 24_B;
                                       }),
                 1);
        QCOMPARE(errorsText(*plan), "");
    }

    void refusesCallsThatMultiplyPastTheLimitsBeforeLayingThemOut() {
        const auto refusalOf = [](int depth, std::size_t tensorsInLeaf) {
            ModelBuilder model;
            for (int level = 0; level < depth; ++level) {
                const TensorIndex condition = model.input({}, ElementType::Bool);
                const GraphIndex next(level + 1);
                model.add({OpCode::IF,
                           {condition, condition},
                           {},
                           {.present = true, .firstChild = next, .secondChild = next}});
                model.addGraph();
            }
            model.input({}, ElementType::Bool);
            model.graph().tensors.resize(tensorsInLeaf);
            ScheduleBuilder builder(model.build(), {});
            const QString error = errorOf([&] { builder.addForwardPass(); });
            return builder.schedule().buffers.empty() ? error : "laid out";
        };
        QCOMPARE(refusalOf(3, 1), "laid out");
        VERIFY_CONTAINS(refusalOf(30, 1), "more steps than the limit of 4,000,000");
        VERIFY_CONTAINS(refusalOf(14, 1000), "more tensors than the limit of 8,000,000");
    }

    void looksScratchUpByIndexBeforeType() {
        const ScheduleBuilder builder(denseResidual(),
                                      {.runtime = {.scratch = {{"fully_connected", 100_B}, {"1", 7_B}}}});
        QCOMPARE(builder.userScratch(mainGraph, OperatorIndex(0)), 100_B);
        QCOMPARE(builder.userScratch(mainGraph, OperatorIndex(1)), 7_B);
        QVERIFY(!builder.userScratch(mainGraph, OperatorIndex(2)));
    }

    void refusesScratchForNoOperator() {
        for (const char* key : {"CONV_2D", "4"}) {
            VERIFY_CONTAINS(
                errorOf([&] {
                    ScheduleBuilder(denseResidual(), {.runtime = {.scratch = {{key, 1_B}}}}).finish();
                }),
                QString("--scratch %1 matches no operator").arg(key));
        }
    }
};

const Suite<ScheduleBuilderTest> scheduleBuilderTest;

}  // namespace arenascope::testing

#include "schedule_builder_test.moc"
