#include "core/formats/plan_json.h"
#include "core/planning/budget/traffic.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/planners/bank_packing.h"
#include "core/planning/runtimes/runtime_rules.h"
#include "core/planning/runtimes/shared_arena.h"
#include "core/planning/search/plan_model.h"
#include "core/reports/summary.h"
#include "core/rewrite/verify.h"
#include "core/workflows/open_plan.h"
#include "tests/support/random_network.h"
#include "tests/support/sample_plans.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class BankPlacementTest : public QObject {
    Q_OBJECT

    static PlanOptions inBanks(Runtime runtime, Bytes fast, Bytes slow) {
        return {.runtime = {.name = runtime},
                .device = {.cpu = Cpu::CortexM7},
                .budget = {.banks = {{"dtcm", fast}, {"sram", slow}}}};
    }

private slots:
    void theSplitOfAPlanIsThatOfItsSharedArena() {
        for (std::uint32_t seed = 0; seed < 12; ++seed) {
            const PlanPtr plan = planModel(randomNetwork(seed), {.device = {.cpu = Cpu::CortexM4}});
            const SharedArena shared = rulesOf(Runtime::Tflm).shareArena(std::vector{plan});
            QCOMPARE(plan->schedule.split->headPart(plan->totalBytes), shared.headPart);
            QCOMPARE(plan->schedule.split->tailPart, shared.tailPart);
        }
    }

    void aSplitArenaKeepsItsVerdictWithoutItsModel() {
        const PlanPtr whole = samplePlan("int8.tflite", {.device = {.cpu = Cpu::CortexM7}});
        const Bytes head = whole->schedule.split->headPart(whole->totalBytes);
        const Bytes tail = whole->schedule.split->tailPart;
        const PlanPtr plan = samplePlan("int8.tflite", inBanks(Runtime::Tflm, head, tail));
        QCOMPARE(placesText(plan->verdict->banks), "head in dtcm, tail in sram");
        QCOMPARE(parsePlan(planJson(*plan))->verdict->summary, plan->verdict->summary);
        QCOMPARE(judgedAgain(*parsePlan(planJson(*whole)), plan->schedule.options)->verdict->fit, Fit::Fits);
        VERIFY_CONTAINS(planSummary(*plan).c_str(),
                        fmt::format("head[{}] __attribute__((section(\".dtcm", head).c_str());

        const PlanPtr over = samplePlan("int8.tflite", inBanks(Runtime::Tflm, head, tail - 1_B));
        QCOMPARE(over->verdict->fit, Fit::Over);
        QVERIFY(planSummary(*over).find("MicroAllocator") == std::string::npos);
    }

    void theBufferThatIsTouchedMostGetsTheFastBank() {
        Problem problem;
        for (int count = 0; count < 3; ++count) {
            problem.events.push_back({Event<ItemIndex>::Claim, problem.items.add({100_B})});
        }
        const BankedPlacement placed =
            placeInBanks(Planner::Greedy, problem, {200, 900, 300}, {100_B, 200_B});
        QCOMPARE(placed.bankOf[ItemIndex(1)], 0);
        QCOMPARE(placed.used, (std::vector{100_B, 200_B}));
        QCOMPARE(placeInBanks(Planner::Greedy, problem, {200, 900, 300}, {100_B, 199_B}).used[1], 200_B);
        QCOMPARE(placeInBanks(Planner::Greedy, problem, {200, 900, 300}, {300_B, 900_B}).used[1], 0_B);
    }

    void buffersSpreadOverBanksFitAndGiveTheSameOutputs() {
        int spread = 0;
        for (std::uint32_t seed = 0; seed < 12; ++seed) {
            const ModelPtr model = randomNetwork(seed);
            const Bytes whole = planModel(model, {.runtime = {.name = Runtime::Ideal}})->totalBytes;
            const PlanPtr plan = planModel(model, inBanks(Runtime::Ideal, whole * 2 / 3, whole));
            QCOMPARE(plan->verdict->fit, Fit::Fits);
            QVERIFY(verifyRewrite(model, plan).ran);
            QCOMPARE(parsePlan(planJson(*plan))->verdict->summary, plan->verdict->summary);
            spread += plan->arenas.size() == 2 && trafficShares(plan->schedule).front() > 0.2 ? 1 : 0;
        }
        QVERIFY2(spread >= 9, qPrintable(QString::number(spread)));
    }
};

const Suite<BankPlacementTest> bankPlacementTest;

}  // namespace arenascope::testing

#include "bank_placement_test.moc"
