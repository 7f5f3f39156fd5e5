#include <random>

#include "core/planning/explain.h"
#include "core/planning/placement.h"
#include "core/planning/search/plan_model.h"
#include "core/planning/verdict.h"
#include "tests/support/runs.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class CheckerTest : public QObject {
    Q_OBJECT

    static PlanPtr chainPlan(PlanOptions options = {}) {
        options.runtime = Runtime::Tflm;
        return planModel(sampleModel("chain.circle"), std::move(options));
    }

    static BufferId resultOfStep(const Plan& plan, int step) {
        return plan.schedule.steps[StepIndex(step)].bufferAt(Port::Output);
    }

private slots:
    void findsExactlyTheCollisionsThatAllPairsDo() {
        std::mt19937 random(1);
        int faulty = 0;
        for (int round = 0; round < 300; ++round) {
            Schedule schedule;
            schedule.arenas.add({"arena"});
            schedule.steps.assign(8, {});
            Offsets offsets;
            for (int index = 0; index < 5; ++index) {
                const StepIndex first(random() % 6);
                schedule.buffers.add({.size = Bytes(random() % 9),
                                      .arena = ArenaIndex(0),
                                      .first = first,
                                      .last = first + static_cast<int>(random() % 3)});
                offsets.ofBuffers.add(Bytes(random() % 40));
            }
            const PlanPtr plan = makePlan(schedule, offsets);
            int expected = 0;
            for (const BufferId a : schedule.buffers.indexes()) {
                for (const BufferId b : IndexRange<BufferId>{BufferId(0), a}) {
                    const Buffer& one = schedule.buffers[a];
                    const Buffer& other = schedule.buffers[b];
                    const bool meet = one.first <= other.last && other.first <= one.last;
                    expected +=
                        meet && std::max(plan->offsets[a], plan->offsets[b]) <
                                    std::min(plan->offsets[a] + one.size, plan->offsets[b] + other.size);
                }
            }
            QCOMPARE(std::ranges::count(plan->findings, "collision", &Finding::kind), expected);
            faulty += expected > 0;
        }
        QVERIFY(faulty > 30 && faulty < 270);
    }

    void acceptsAnOverlapAtItsSafeDistanceOnly() {
        const PlanPtr plan = chainPlan({.planner = Planner::Bump});
        const BufferId input = resultOfStep(*plan, 0);
        const BufferId output = resultOfStep(*plan, 1);
        const Bytes distance = plan->schedule.buffers[output].safeOverlaps.at(0).distance;
        QCOMPARE(distance, Bytes(12 * 8 * 4));  // One row of the pool's output.

        const PlanPtr safe = withBufferAt(*plan, output, plan->offsets[input] - distance);
        QCOMPARE(errorKinds(*safe), "");
        QCOMPARE(safe->overlaps[output], input);
        QCOMPARE(errorKinds(*withBufferAt(*plan, output, plan->offsets[input] - distance + 16_B)),
                 "collision");
    }

    void findsUsesOutsideALife() {
        const PlanPtr plan = chainPlan();
        const auto kindsAfter = [&](const std::function<void(Buffer&)>& spoil) {
            Schedule schedule = plan->schedule;
            spoil(schedule.buffers[resultOfStep(*plan, 1)]);
            return errorKinds(*makePlan(std::move(schedule), {plan->offsets}));
        };
        QCOMPARE(kindsAfter([](Buffer& buffer) { buffer.last = buffer.first; }), "use-after-release");
        QCOMPARE(kindsAfter([](Buffer& buffer) { buffer.first = buffer.last; }), "use-before-claim");
        QCOMPARE(kindsAfter([](Buffer& buffer) { buffer.size = 16_B; }), "overflow");
        QCOMPARE(kindsAfter([](Buffer& buffer) { buffer.storage = Storage::Missing; }), "no-block");
    }

    void measuresTheBoundAndWhatFillsIt() {
        const PlanPtr plan = chainPlan();
        const Bytes picture(24 * 24 * 3 * 4);
        const Bytes features(24 * 24 * 8 * 4);
        QCOMPARE(plan->lowerBound, picture + features);
        QCOMPARE(plan->peakStep, StepIndex(0));
        const std::vector<Share> shares = whatFills(*plan, plan->peakStep);
        QCOMPARE(shares.size(), 2);
        QCOMPARE(shares[0].bytes, features);
        QCOMPARE(shares[1].label, "input");
    }

    void explainsALifeAndAPlace() {
        const PlanPtr plan = chainPlan();
        const BufferId features = resultOfStep(*plan, 0);
        const BufferId pooled = resultOfStep(*plan, 1);
        VERIFY_CONTAINS(QString::fromStdString(whyAlive(*plan, features)),
                        "Written by CONV_2D in step 0. Last read by MAX_POOL_2D in step 1.");
        QCOMPARE(heldFor(*plan, features), "MAX_POOL_2D");
        QCOMPARE(whyHere(*plan, pooled).obstacles.front().neighbour, features);
        QVERIFY(!whyHere(*plan, pooled).freeBelow);
        QCOMPARE(whyHere(*withBufferAt(*plan, pooled, 1'000'000_B), pooled).freeBelow, plan->offsets[pooled]);
    }

    void neverSaysFitsOfAFaultyPlan() {
        const Bytes needed = chainPlan()->requiredBytes;
        QVERIFY(!verdictOf(*chainPlan()));
        const PlanPtr exact = chainPlan({.budget = needed});
        QCOMPARE(verdictOf(*exact)->fit, Fit::Fits);
        QCOMPARE(verdictOf(*chainPlan({.budget = needed, .reserve = 1_B}))->fit, Fit::Over);
        QCOMPARE(verdictOf(*withBufferAt(*exact, resultOfStep(*exact, 1), 0_B))->fit, Fit::Unsafe);
    }
};

const Suite<CheckerTest> checkerTest;

}  // namespace arenascope::testing

#include "checker_test.moc"
