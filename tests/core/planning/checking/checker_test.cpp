#include <random>

#include "core/planning/analysis/explain.h"
#include "core/planning/budget/verdict.h"
#include "core/planning/placement.h"
#include "core/planning/search/plan_model.h"
#include "core/workflows/open_plan.h"
#include "tests/support/dense_models.h"
#include "tests/support/runs.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class CheckerTest : public QObject {
    Q_OBJECT

    static PlanPtr chainPlan(PlanOptions options = {}) {
        options.runtime.name = Runtime::Tflm;
        return planModel(sampleModel("chain.circle"), options);
    }

    static BufferId resultOfStep(const Plan& plan, int step) {
        return plan.schedule.steps[StepIndex(step)].bufferAt(Port::Output);
    }

    /// Step 1 is elementwise, and step 2 reads both its input and its result.
    static ModelPtr skippedRelu() {
        ModelBuilder model;
        const TensorIndex hidden = addDense(model, model.input({1, 4}), 4);
        model.output(model.apply(OpCode::ADD, {hidden, model.apply(OpCode::RELU, {hidden})}));
        return model.build();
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
            QCOMPARE(std::ranges::count(plan->findings, FindingKind::Collision, &Finding::kind), expected);
            faulty += expected > 0;
        }
        QVERIFY(faulty > 30 && faulty < 270);
    }

    void acceptsAnOverlapAtItsSafeDistanceOnly() {
        const PlanPtr plan = chainPlan({.runtime = {.planner = Planner::Bump}});
        const BufferId input = resultOfStep(*plan, 0);
        const BufferId output = resultOfStep(*plan, 1);
        const Bytes distance = plan->schedule.buffers[output].shares.at(0).distance;
        QCOMPARE(distance, Bytes(12 * 8 * 4));  // One row of the pool's output.

        const PlanPtr safe = withBufferAt(*plan, output, plan->offsets[input] - distance);
        QCOMPARE(errorKinds(*safe), "");
        QCOMPARE(safe->overlaps[output], input);
        QCOMPARE(errorKinds(*withBufferAt(*plan, output, plan->offsets[input] - distance + 16_B)),
                 "collision");
    }

    void trustsASavedOverlapOnlyWhileItsInputDies() {
        const PlanPtr plan = chainPlan({.runtime = {.planner = Planner::Bump}});
        const BufferId input = resultOfStep(*plan, 0);
        const BufferId output = resultOfStep(*plan, 1);
        const Bytes distance = plan->schedule.buffers[output].shares.at(0).distance;
        const Offsets offsets{withBufferAt(*plan, output, plan->offsets[input] - distance)->offsets};
        Schedule saved = plan->schedule;
        saved.model = nullptr;
        QCOMPARE(errorKinds(*makePlan(saved, offsets)), "");
        ++saved.buffers[input].last;
        QCOMPARE(errorKinds(*makePlan(saved, offsets)), "collision");
    }

    void findsAWriteInPlaceOverANeededValueWithAndWithoutTheModel() {
        const PlanPtr plan = planModel(skippedRelu(), {.runtime = {.name = Runtime::Tflm}});
        Schedule schedule = plan->schedule;
        schedule.buffers[resultOfStep(*plan, 1)].setAlias(resultOfStep(*plan, 0));
        QCOMPARE(errorKinds(*makePlan(schedule, {plan->offsets})), "overwritten-in-place");
        schedule.model = nullptr;
        QCOMPARE(errorKinds(*makePlan(schedule, {plan->offsets})), "overwritten-in-place");
        schedule.steps[StepIndex(1)].type = "RESHAPE";
        QCOMPARE(errorKinds(*makePlan(schedule, {plan->offsets})), "");
    }

    void findsACollisionAmongManyAliases() {
        Schedule schedule;
        schedule.arenas.add({"arena"});
        schedule.steps.assign(1, {});
        Buffer buffer{.size = 8_B, .arena = ArenaIndex(0), .first = StepIndex(0), .last = StepIndex(0)};
        for (int index = 0; index < 9; ++index) {
            buffer.setAlias(index == 0 || index == 4 ? BufferId() : BufferId(0));
            schedule.buffers.add(buffer);
        }
        QCOMPARE(std::ranges::count(makePlan(schedule, {})->findings, FindingKind::Collision, &Finding::kind),
                 8);
    }

    void judgesThe32BitLimitByTheOffsets() {
        const PlanPtr plan = chainPlan();
        const BufferId moved = resultOfStep(*plan, 1);
        const Bytes highest = Bytes(std::int64_t{1} << 31) - plan->schedule.buffers[moved].size;
        QCOMPARE(errorKinds(*withBufferAt(*plan, moved, highest - 16_B)), "");
        VERIFY_CONTAINS(findingsText(*withBufferAt(*plan, moved, highest), FindingKind::Overflow), "32-bit");
    }

    void refusesSizesThatWouldOverflowBeforeAPlannerAddsThemUp() {
        Schedule schedule = chainPlan()->schedule;
        for (Buffer& buffer : schedule.buffers) {
            buffer.size = Bytes(std::int64_t{1} << 62);
        }
        VERIFY_CONTAINS(errorOf([&] { placeSchedule(schedule); }), "out of range");
    }

    void findsUsesOutsideALifetime() {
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
        const std::vector<PeakShare> shares = whatFills(*plan, plan->peakStep);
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
        QCOMPARE(heldFor(*plan, features), "pool1");
        QCOMPARE(whyHere(*plan, pooled).rejected.front().blocker, features);
        QVERIFY(!whyHere(*plan, pooled).freeBelow);
        QCOMPARE(whyHere(*withBufferAt(*plan, pooled, 1'000'000_B), pooled).freeBelow, plan->offsets[pooled]);
    }

    void offersNoLowerPlaceThatAHeapsHeadersRuleOut() {
        const PlanPtr plan =
            planModel(sampleModel("chain.circle"), {.runtime = {.name = Runtime::OnertMicro}});
        const BufferId input = plan->schedule.routines.front().inputs.front();
        QCOMPARE(plan->offsets[input], 8_B);
        QVERIFY(!whyHere(*plan, input).freeBelow);
        QCOMPARE(whyHere(*withBufferAt(*plan, input, 1'000'000_B), input).freeBelow, 8_B);
    }

    void neverSaysFitsOfAFaultyPlan() {
        const Bytes needed = chainPlan()->requiredBytes;
        QVERIFY(!chainPlan()->verdict);
        const PlanPtr exact = chainPlan({.budget = {.ram = needed}});
        QCOMPARE(exact->verdict->fit, Fit::Fits);
        QCOMPARE(chainPlan({.budget = {.ram = needed, .reserve = 1_B}})->verdict->fit, Fit::Over);
        QCOMPARE(withBufferAt(*exact, resultOfStep(*exact, 1), 0_B)->verdict->fit, Fit::Unsafe);
    }
};

const Suite<CheckerTest> checkerTest;

}  // namespace arenascope::testing

#include "checker_test.moc"
