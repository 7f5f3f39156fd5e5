#include "core/planning/analysis/replay.h"

#include "tests/support/sample_plans.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class ReplayTest : public QObject {
    Q_OBJECT

private slots:
    void everyPlannersMovesLeadToItsPlan() {
        for (std::size_t planner = 0; planner < namesOf(Planner{}).size(); ++planner) {
            const PlanPtr plan =
                samplePlan("residual.circle",
                           {.runtime = {.name = Runtime::Tflm, .planner = static_cast<Planner>(planner)}});
            const Replay replay = replayPlanner(plan->schedule);
            QCOMPARE(replay.moves.size(), plan->schedule.buffers.size());
            QCOMPARE(replay.moves.back().totalBytes, plan->totalBytes);
            for (std::size_t made = 0; const ReplayMove& move : replay.moves) {
                QCOMPARE(move.offset, plan->offsets[move.buffer]);
                QCOMPARE(replay.placedAfter[move.buffer], ++made);
            }
        }
    }

    void namesWhatWasInTheWay() {
        const Replay replay =
            replayPlanner(samplePlan("chain.circle", {.runtime = {.name = Runtime::Tflm}})->schedule);
        VERIFY_CONTAINS(QString::fromStdString(replay.moves[0].sentence),
                        "conv1 (18.0 KiB) goes to offset 0 B");
        VERIFY_CONTAINS(QString::fromStdString(replay.moves[2].sentence), "It ran into conv1 at 0 B");
    }
};

const Suite<ReplayTest> replayTest;

}  // namespace arenascope::testing

#include "replay_test.moc"
