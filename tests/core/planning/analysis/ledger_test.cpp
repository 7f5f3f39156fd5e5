#include "core/planning/analysis/ledger.h"

#include "core/planning/analysis/comparison.h"
#include "core/planning/analysis/tracks.h"
#include "core/planning/analysis/use_chain.h"
#include "core/planning/search/plan_model.h"
#include "core/reports/text_report.h"
#include "tests/support/random_graph.h"
#include "tests/support/sample_plans.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class LedgerTest : public QObject {
    Q_OBJECT

    static PlanPtr trainingPlan(Runtime runtime, const char* sample = "shapes.circle") {
        return samplePlan(sample, {.runtime = {.name = runtime},
                                   .training = {.mode = Mode::Training, .optimizer = Optimizer::Adam}});
    }

    static BufferId labelled(const Plan& plan, std::string_view label) {
        for (const BufferId id : plan.schedule.buffers.indexes()) {
            if (plan.labels().ofBuffer(id) == label) {
                return id;
            }
        }
        fail("no buffer is labelled {}", label);
    }

    static QString ledgerText(const Plan& plan) {
        std::string text;
        for (const LedgerEntry& entry : ledgerOf(plan)) {
            text += fmt::format("{} {} {}: {}; {}\n", entry.step.value, nameOf(entry.kind),
                                plan.labels().ofBuffer(entry.buffer), causeOf(plan, entry),
                                authorOf(plan, entry));
        }
        return QString::fromStdString(text);
    }

    static std::vector<PlanPtr> plansOfAllKinds() {
        std::vector<PlanPtr> plans;
        for (const Runtime runtime : {Runtime::Onert, Runtime::OnertMicro, Runtime::Ideal}) {
            plans.push_back(trainingPlan(runtime));
            plans.push_back(trainingPlan(runtime, "residual.circle"));
        }
        for (std::uint32_t seed = 0; seed < 12; ++seed) {
            plans.push_back(
                planModel(randomGraph(seed, 25), {.runtime = {.name = static_cast<Runtime>(seed % 4)}}));
        }
        return plans;
    }

private slots:
    void everyBufferHasALabelOfItsOwn() {
        for (const PlanPtr& plan : plansOfAllKinds()) {
            std::set<std::string> labels;
            for (const BufferId id : plan->schedule.buffers.indexes()) {
                labels.insert(plan->labels().ofBuffer(id));
            }
            QCOMPARE(labels.size(), plan->schedule.buffers.size());
        }
        for (const Runtime runtime : {Runtime::Onert, Runtime::OnertMicro, Runtime::Ideal}) {
            const PlanPtr plan = trainingPlan(runtime);
            QCOMPARE(plan->schedule.buffers[labelled(*plan, "∇conv2.bias")].size, Bytes(48));
            QCOMPARE(plan->schedule.buffers[labelled(*plan, "conv2.weights.v")].role, Role::OptimizerState);
        }
    }

    void hasEachEventOnceAndClaimsBeforeItReleases() {
        for (const PlanPtr& plan : plansOfAllKinds()) {
            std::size_t events = 0;
            for (const Arena& arena : plan->schedule.arenas) {
                events += arena.events.size();
            }
            std::set<BufferId> claimed;
            for (const LedgerEntry& entry : ledgerOf(*plan)) {
                QVERIFY(entry.kind != LedgerEntry::Claim || claimed.insert(entry.buffer).second);
                QVERIFY(entry.kind != LedgerEntry::Release ||
                        (claimed.erase(entry.buffer) == 1 && (entry.usesAfter == 0 || plan->hasErrors())));
            }
            QCOMPARE(std::ranges::count(textReport(*plan, "a.ledger.csv"), '\n'),
                     static_cast<std::ptrdiff_t>(events) + 1);
        }
    }

    void tellsWhichOfOnertsPlannersCounts() {
        const QString ledger = ledgerText(*trainingPlan(Runtime::Onert));
        for (const char* line :
             {"2 claim conv2: defined, 2 uses; planNonConstTensors", "3 use conv2: uses 2 → 1;",
              "14 release conv2: uses 1 → 0;", "14 claim ∂pool1: defined, 1 use; planBackPropTensors",
              "15 release ∇conv2.bias: uses 1 → 0; planGradientTensors",
              "-1 claim conv2.bias: kept between runs; planTrainableTensors"}) {
            VERIFY_CONTAINS(ledger, QString::fromUtf8(line));
        }
    }

    void tellsOnertMicrosListsAndInPlaceOperators() {
        const QString training = ledgerText(*trainingPlan(Runtime::OnertMicro));
        VERIFY_CONTAINS(training, "2 claim conv2: defined, 3 uses; forward allocation list 2");
        VERIFY_CONTAINS(training,
                        QString::fromUtf8("release conv2: uses 1 → 0; backward deallocation list 4"));
        VERIFY_CONTAINS(
            ledgerText(*samplePlan("residual.circle", {.runtime = {.name = Runtime::OnertMicro}})),
            "; an in-place operator");
    }

    void givesTheRealReasonForAUse() {
        const PlanPtr plan = trainingPlan(Runtime::Onert);
        const std::vector<UseLink> chain = useChainOf(*plan, labelled(*plan, "pool1"));
        QCOMPARE(chain.size(), 3U);
        QCOMPARE(linkText(*plan, chain.back()), "Kept for ∂conv2");
        QCOMPARE(chain[1].usesLeft, 1);
        QCOMPARE(chain.back().reason, "The weight gradient is the input times the output's gradient.");
        QCOMPARE(linkText(*plan, useChainOf(*plan, labelled(*plan, "∇conv2.weights")).back()),
                 "Read by update conv2");
    }

    void tracksAddUpToTheRequiredBytes() {
        for (const PlanPtr& plan : plansOfAllKinds()) {
            Bytes sum;
            for (const Track& track : tracksOf(*plan)) {
                sum += track.part.bytes;
                QVERIFY(!track.startsOpen || !track.isSameInEveryStep());
            }
            QCOMPARE(sum, plan->requiredBytes);
        }
    }

    void matchesStepsByWhatTheyDo() {
        const PlanPtr inFileOrder = samplePlan("branching.circle", {.runtime = {.name = Runtime::Tflm}});
        const PlanPtr reordered = samplePlan("branching.circle", {.runtime = {.name = Runtime::Ideal}});
        int moved = 0;
        for (const StepIndex step : inFileOrder->schedule.steps.indexes()) {
            const StepIndex partner = matchingStep(inFileOrder->schedule, step, reordered->schedule);
            QCOMPARE(reordered->schedule.steps[partner].op, inFileOrder->schedule.steps[step].op);
            moved += partner != step ? 1 : 0;
        }
        QVERIFY(moved > 0);
    }
};

const Suite<LedgerTest> ledgerTest;

}  // namespace arenascope::testing

#include "ledger_test.moc"
