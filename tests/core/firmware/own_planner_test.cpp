#include "core/workflows/own_planner.h"

#include <QTemporaryDir>

#include "core/formats/arena_csv.h"
#include "core/formats/buffer_csv.h"
#include "core/planning/search/plan_model.h"
#include "tests/support/random_network.h"
#include "tests/support/sample_plans.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class OwnPlannerTest : public QObject {
    Q_OBJECT

    static QString errorOfCommand(const std::string& command) {
        return errorOf([&] { withPlanner(*samplePlan("int8.tflite"), PlannerCommand{command}); });
    }

private slots:
    /// Whatever solves the exported list is a sound plan, under every runtime.
    void aSolutionOfTheListPassesTheChecker() {
        const QTemporaryDir folder;
        const Path file = folder.filePath("offsets.csv").toStdString();
        for (const Runtime runtime : {Runtime::Tflm, Runtime::Onert, Runtime::Ideal}) {
            for (std::uint32_t seed = 3; seed < 20; seed += 4) {
                PlanPtr plan = planModel(randomNetwork(seed), {.runtime = {.name = runtime}});
                const std::string errors = errorKinds(*plan);
                for (const ArenaIndex arena : plannedArenas(plan->schedule)) {
                    const BufferCsv list(arenaCsv(plan->schedule, arena), "list.csv");
                    writeFile(file, list.withOffsets(place(Planner::Greedy, list.problem()).offsets));
                    plan = withOffsetsFrom(*plan, file, plan->schedule.arenas[arena].name);
                }
                QCOMPARE(errorKinds(*plan), errors);
            }
        }
    }

    void aCommandIsJudgedByTheChecker() {
        const PlanPtr plan = samplePlan("int8.tflite");
        const std::string stack =
            R"(awk -F, 'NR == 1 { print "id,offset" } NR > 1 { print $1 "," top + 0; top += $4 }')";
        const PlanPtr stacked = withPlanner(*plan, PlannerCommand{stack});
        QVERIFY(!stacked->hasErrors() && stacked->totalBytes > plan->totalBytes);
        QCOMPARE(withPlanner(*plan, PlannerCommand{stack + " {input} > {output}; echo done"})->offsets,
                 stacked->offsets);
        const PlanPtr piled = withPlanner(*plan, PlannerCommand{"sed '1s/$/,offset/; 2,$s/$/,0/'"});
        VERIFY_CONTAINS(errorKinds(*piled).c_str(), "collision");
    }

    void aBadAnswerSaysWhatIsWrong() {
        VERIFY_CONTAINS(errorOfCommand("exit 3"), "status 3");
        VERIFY_CONTAINS(errorOfCommand("cat"), "offset");
        VERIFY_CONTAINS(errorOfCommand("true {output}"), "did not write");
        VERIFY_CONTAINS(errorOfCommand("sed '1s/$/,offset/; 2,$s/$/,0/; $d'"), "no offset for 1 buffer");
        VERIFY_CONTAINS(errorOfCommand("sed '1s/$/,offset/; 2,$s/$/,0/; $p'"), "listed twice");
        VERIFY_CONTAINS(errorOfCommand("sed '1s/$/,offset/; 2,$s/$/,-16/'"), "line 2");
    }

    void aCommandThatWritesWithoutEndIsEnded() {
        VERIFY_CONTAINS(errorOfCommand("yes | cat"), "more than the limit of 64");
        VERIFY_CONTAINS(errorOfCommand("head -c 80000000 /dev/zero > {output}; sleep 200"),
                        "more than the limit of 64");
    }

    void aStopEndsTheCommand() {
        std::stop_source stop;
        stop.request_stop();
        VERIFY_CONTAINS(errorOf([&] {
                            withPlanner(*samplePlan("int8.tflite"), PlannerCommand{"sleep 200"},
                                        stop.get_token());
                        }),
                        "signal");
    }
};

const Suite<OwnPlannerTest> ownPlannerTest;

}  // namespace arenascope::testing

#include "own_planner_test.moc"
