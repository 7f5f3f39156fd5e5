#include "core/planning/budget/verdict.h"

#include "tests/support/sample_plans.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class VerdictTest : public QObject {
    Q_OBJECT

    /// 100 bytes in one block, or a head of 80 and a tail of 30 apart.
    static Verdict judged(const BudgetOptions& budget) {
        return *judge({.whole = {{"head", "tail"}, 100_B},
                       .apart = {{{"head"}, 80_B}, {{"tail"}, 30_B}},
                       .flash = 500_B},
                      budget);
    }

    static BudgetOptions twoBanks(int fast, int slow) {
        return {.banks = {{"fast", Bytes(fast)}, {"slow", Bytes(slow)}}};
    }

private slots:
    void tooLittleFlashIsNoFitWhateverTheRam() {
        const Verdict verdict = judged({.ram = 1000_B, .flash = 600_B, .flashReserve = 101_B});
        QCOMPARE(verdict.fit, Fit::Over);
        QCOMPARE(verdict.ram->state, Fit::Fits);
        QCOMPARE(verdict.summary, "1 B too large for the flash");
        QCOMPARE(judged({.ram = 1000_B, .flash = 600_B, .flashReserve = 100_B}).fit, Fit::Fits);
    }

    void theHeadGoesToTheFastestBankThatLeavesRoomForTheTail() {
        QCOMPARE(placesText(judged(twoBanks(100, 100)).banks), "head and tail in fast");
        QCOMPARE(placesText(judged(twoBanks(99, 100)).banks), "head in fast, tail in slow");
        QCOMPARE(placesText(judged(twoBanks(79, 100)).banks), "head and tail in slow");
        QCOMPARE(placesText(judged(twoBanks(79, 99)).banks), "tail in fast, head in slow");
        QCOMPARE(judged(twoBanks(79, 99)).fit, Fit::Fits);
    }

    void banksAreNotAddedUp() {
        const Verdict verdict = judged(twoBanks(75, 70));
        QCOMPARE(verdict.fit, Fit::Over);
        QCOMPARE(verdict.headroom, Bytes(-5));
    }

    void theReserveAndAModelInRamTakeRoom() {
        BudgetOptions budget = twoBanks(90, 600);
        budget.modelIn = modelInRam;
        budget.reserve = 70_B;
        QCOMPARE(placesText(judged(budget).banks), "head in fast, tail and model in slow");
        budget.reserve = 71_B;
        QCOMPARE(judged(budget).fit, Fit::Over);
        QCOMPARE(judged({.ram = 599_B, .modelIn = "ram"}).fit, Fit::Over);
        VERIFY_CONTAINS(errorOf([] { judged({.ram = 599_B, .modelIn = "dtcm"}); }), "dtcm");
    }

    void whatTheDeviceWillNotRunDoesNotFit() {
        PlanOptions options{.device = {.cpu = Cpu::CortexM4}, .budget = {.ram = Bytes(1 << 20)}};
        QCOMPARE(samplePlan("int8.tflite", options)->verdict->fit, Fit::Fits);
        options.runtime.planner = Planner::Optimal;
        QCOMPARE(samplePlan("int8.tflite", options)->verdict->fit, Fit::Unknown);
        options.runtime = {.name = Runtime::Onert};
        QCOMPARE(samplePlan("int8.tflite", options)->verdict->fit, Fit::Unsafe);
    }
};

const Suite<VerdictTest> verdictTest;

}  // namespace arenascope::testing

#include "verdict_test.moc"
