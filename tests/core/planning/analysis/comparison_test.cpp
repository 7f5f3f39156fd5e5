#include "core/planning/analysis/comparison.h"

#include "core/model_file/building/model_builder.h"
#include "core/planning/search/plan_model.h"
#include "tests/support/sample_plans.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class ComparisonTest : public QObject {
    Q_OBJECT

    static PlanPtr namedChain(const std::vector<std::string>& names) {
        ModelBuilder builder;
        TensorIndex last = builder.input({1, 64});
        for (const std::string& name : names) {
            last = builder.apply(OpCode::SOFTMAX, {last});
            builder[last].name = name;
        }
        builder.output(last);
        return planModel(builder.build(), {.runtime = {.name = Runtime::Tflm, .planner = Planner::Bump}});
    }

private slots:
    void aPlanEqualsItself() {
        const PlanOptions options{.runtime = {.name = Runtime::Onert},
                                  .training = {.mode = Mode::Training, .optimizer = Optimizer::Adam}};
        const Comparison same =
            comparePlans(samplePlan("shapes.circle", options), samplePlan("shapes.circle", options));
        QCOMPARE(same.required.growth(), 0_B);
        QVERIFY(same.buffers.empty());
    }

    void anInsertedOperatorShiftsNoPartner() {
        const Comparison comparison =
            comparePlans(namedChain({"a", "b", "c"}), namedChain({"a", "new", "b", "c"}));
        QCOMPARE(comparison.partnerAfter[BufferId(2)], BufferId(3));
        QCOMPARE(comparison.buffers.front().change, Change::Added);
        QCOMPARE(comparison.buffers.front().after, BufferId(2));
        QCOMPARE(std::ranges::count(comparison.buffers, Change::Moved, &BufferChange::change), 2);
    }

    void causesAndPartsAddUp() {
        const PlanPtr base =
            samplePlan("residual.circle", {.runtime = {.name = Runtime::Tflm, .planner = Planner::FirstFit}});
        const Comparison comparison = comparePlans(
            base,
            samplePlan("residual.circle", {.shapes = {.batch = 2}, .runtime = {.name = Runtime::Onert}}));
        for (const auto& changes : {comparison.causes, comparison.parts}) {
            Bytes sum;
            for (const SizeChange& change : changes) {
                sum += change.growth();
            }
            QCOMPARE(sum, comparison.required.growth());
        }
        QCOMPARE(comparison.buffers.front().detail, "float32 [2, 16, 16, 8], was float32 [1, 16, 16, 8]");
        QCOMPARE(comparison.buffers.front().peakGrowth, 8192_B);
    }
};

const Suite<ComparisonTest> comparisonTest;

}  // namespace arenascope::testing

#include "comparison_test.moc"
