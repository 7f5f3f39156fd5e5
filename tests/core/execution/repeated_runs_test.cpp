#include "core/model_file/building/model_builder.h"
#include "core/planning/search/plan_model.h"
#include "tests/support/runs.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class RepeatedRunsTest : public QObject {
    Q_OBJECT

private slots:
    void findsAVariableThatIsOverwrittenBetweenRuns() {
        ModelBuilder model;
        const TensorIndex state = model.tensor({1, 2});
        model[state].variable = true;
        const TensorIndex weights = model.floats({2, 2}, {1, 0, 0, 1});
        const TensorIndex hidden = model.apply(
            OpCode::RNN, {model.input({1, 2}), weights, weights, model.floats({2}, {0, 0}), state});
        const TensorIndex output = model.apply(OpCode::FULLY_CONNECTED, {hidden, weights});
        model.output(output);
        const PlanPtr sound = planModel(model.build(), {.runtime = {.name = Runtime::Ideal}});
        const auto bufferOf = [&](TensorIndex tensor) {
            return bufferWithKey(*sound, fmt::format("t{}", tensor));
        };
        Execution execution(withBufferAt(*sound, bufferOf(output), sound->offsets[bufferOf(state)]),
                            {.check = true});
        execution.run();
        QVERIFY(execution.faults().empty());
        execution.run();
        QCOMPARE(execution.faults().at(0).victim, bufferOf(state));
        execution.reset();
        execution.run();
        QVERIFY(execution.faults().empty());
    }
};

const Suite<RepeatedRunsTest> repeatedRunsTest;

}  // namespace arenascope::testing

#include "repeated_runs_test.moc"
