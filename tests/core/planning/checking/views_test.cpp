#include "core/formats/plan_json.h"
#include "core/model_file/building/model_builder.h"
#include "core/model_file/offline_plan.h"
#include "core/planning/analysis/explain.h"
#include "core/planning/checking/sharing.h"
#include "core/planning/runtimes/runtimes.h"
#include "core/planning/search/plan_model.h"
#include "tests/support/runs.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class ViewsTest : public QObject {
    Q_OBJECT

    /// The offsets of the input (4 rows of 16 bytes), its two halves, their negations and the joined result.
    using Layout = std::array<std::int32_t, 6>;
    static constexpr Layout asViews{0, 0, 32, 64, 96, 64};

    static ModelPtr twoStrips(const Layout& at, float scaleOfResult = 1) {
        ModelBuilder model;
        const TensorIndex input = model.input({1, 4, 4, 4}, ElementType::Int8, {{1}, {0}});
        const TensorIndex size = model.integers({4}, {1, 2, 4, 4});
        const TensorIndex top = model.apply(OpCode::SLICE, {input, model.integers({4}, {0, 0, 0, 0}), size});
        const TensorIndex bottom =
            model.apply(OpCode::SLICE, {input, model.integers({4}, {0, 2, 0, 0}), size});
        const TensorIndex first = model.apply(OpCode::RELU, {top});
        const TensorIndex second = model.apply(OpCode::RELU6, {bottom});
        const TensorIndex joined = model.apply(OpCode::CONCATENATION, {first, second}, {.axis = 1});
        model[joined].quantization.scales = {scaleOfResult};
        model.output(joined);
        std::vector<std::int32_t> words{0, 1, joined.value + 1};
        words.resize(words.size() + model.graph().tensors.size(), -1);
        for (std::size_t position = 0;
             const TensorIndex tensor : {input, top, bottom, first, second, joined}) {
            words[3 + tensor.value] = at[position++];
        }
        model.addMetadata(offlinePlanName, std::as_bytes(std::span(words)));
        return model.build(ModelFormat::Tflite);
    }

    static PlanPtr planOf(const ModelPtr& model) {
        return planModel(model, {.runtime = {.name = Runtime::Tflm}});
    }

    static bool faultsWhenRun(const PlanPtr& plan) {
        Execution execution(plan, {.check = true});
        execution.run();
        return !execution.faults().empty();
    }

private slots:
    void sharedBytesAreSoundAndCountOnce() {
        const PlanPtr plan = planOf(twoStrips(asViews));
        QCOMPARE(errorKinds(*plan), "");
        QCOMPARE(plan->live, (IndexedVector<StepIndex, Bytes>{64_B, 64_B, 96_B, 96_B, 64_B}));
        QCOMPARE(plan->lowerBound, 96_B);
        QVERIFY(!faultsWhenRun(plan));
        Bytes shares;
        for (const PeakShare& share : whatFills(*plan, StepIndex(4))) {
            shares += share.bytes;
        }
        QCOMPARE(shares, 64_B);
    }

    void aWrongOffsetIsStillAnError_data() {
        QTest::addColumn<Layout>("layout");
        QTest::newRow("a slice one row too high") << Layout{0, 16, 32, 64, 96, 64};
        QTest::newRow("the strips exchanged") << Layout{0, 0, 32, 96, 64, 64};
        QTest::newRow("a strip on rows that are still to be read") << Layout{0, 0, 32, 32, 64, 32};
        QTest::newRow("a copied strip on one that lies in place") << Layout{0, 0, 32, 64, 112, 64};
    }
    void aWrongOffsetIsStillAnError() {
        QFETCH(Layout, layout);
        const PlanPtr plan = planOf(twoStrips(layout));
        VERIFY_CONTAINS(QString::fromStdString(errorKinds(*plan)), "collision");
        QVERIFY(faultsWhenRun(plan));
        QCOMPARE(errorKinds(*parsePlan(planJson(*plan), nullptr)), errorKinds(*plan));
    }

    void aStripMayBeCopiedBesideOneThatLiesInPlace() {
        const PlanPtr plan = planOf(twoStrips({0, 0, 32, 64, 0, 64}));
        QCOMPARE(errorKinds(*plan), "");
        QVERIFY(!faultsWhenRun(plan));
    }

    void aJoinThatRescalesIsNoView() {
        VERIFY_CONTAINS(QString::fromStdString(errorKinds(*planOf(twoStrips(asViews, 2)))), "collision");
    }

    void aSavedPlanIsJudgedAlikeWithoutItsModel() {
        const PlanPtr plan = planOf(twoStrips(asViews));
        const PlanPtr loaded = parsePlan(planJson(*plan), nullptr);
        QCOMPARE(errorKinds(*loaded), "");
        QCOMPARE(loaded->live, plan->live);
    }
};

const Suite<ViewsTest> viewsTest;

}  // namespace arenascope::testing

#include "views_test.moc"
