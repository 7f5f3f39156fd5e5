#include "core/planning/analysis/labels.h"

#include <set>

#include "core/model_file/building/model_builder.h"
#include "core/model_file/option_text.h"
#include "core/planning/analysis/parts.h"
#include "core/planning/search/plan_model.h"
#include "core/reports/summary.h"
#include "tests/support/sample_plans.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class LabelsTest : public QObject {
    Q_OBJECT

private slots:
    void findsTheLayerInAConvertersName() {
        for (const auto& [name, layer] : std::initializer_list<std::pair<const char*, std::string>>{
                 {"net/activation_1/Relu;net/conv2d_1/BiasAdd/ReadVariableOp;net/conv2d_7/Conv2D",
                  "conv2d_1"},
                 {"net/expand_relu/Relu6;net/another_layer/depthwise", "expand_relu"},
                 {"Net/Net/Conv2d_3_depthwise/Relu6", "Conv2d_3_depthwise"},
                 {"Net/block_2/project/Conv2D", "block_2/project"},
                 {"net/block_2_bn/batchnorm/mul_1", "block_2_bn"},
                 {"dense/BiasAdd", "dense"},
                 {"conv2/weights", "conv2/weights"},
                 {"input_1", "input_1"}}) {
            QCOMPARE(layerNameOf(name), layer);
        }
    }

    void spellsOutAStripHoweverLongItsName() {
        QCOMPARE(tensorCaption("rows 8 to 15, channels 0 to 7 of conv2 (op 3)"),
                 "rows 8 to 15, channels 0 to 7 of conv2");
    }

    void tellsAGradientFromItsValue() {
        const PlanPtr plan = samplePlan("chain.circle", {.training = {.mode = Mode::Training}});
        std::set<std::string> labels;
        for (const BufferId id : plan->schedule.buffers.indexes()) {
            labels.insert(bufferLabel(*plan, id) + " " + bufferShape(*plan, id));
        }
        for (const char* start : {"conv2 ", "∂conv2 ", "conv2.weights ", "∇conv2.weights "}) {
            QVERIFY2(labels.lower_bound(start)->starts_with(start), start);
        }
        QVERIFY(labels.contains("∂conv1 24×24×8"));
    }

    void findsEveryStepThatTiesForThePeak() {
        const PlanPtr plan = samplePlan("residual.circle");
        QCOMPARE(stepsAtPeak(*plan), (std::vector{StepIndex(2), StepIndex(3)}));
        VERIFY_CONTAINS(QString::fromStdString(planSummary(*plan)), "As much is alive in step 3");
    }

    void showsAHiddenCopyInTheTail() {
        ModelBuilder builder;
        const TensorIndex weights = builder.floats({1, 64, 64}, std::vector(64 * 64, 0.5F));
        builder.output(
            builder.apply(OpCode::BATCH_MATMUL, {builder.input({1, 2, 64}), weights}, {.present = true}));
        const PlanPtr plan = planModel(
            builder.build(), {.runtime = {.name = Runtime::Tflm}, .device = {.cpu = Cpu::CortexM4}});
        const UnplannedPart tail = unplannedParts(*plan).back();
        QCOMPARE(tail.name, "tail");
        const std::vector<UnplannedPart::Cause> causes = tail.largestCauses(2);
        VERIFY_CONTAINS(QString::fromStdString(causes.front().text), "BATCH_MATMUL");
        QVERIFY(causes.front().bytes >= 16384_B);
        QCOMPARE(causes.front().bytes + causes.back().bytes, tail.bytes);

        const QString summary = QString::fromStdString(planSummary(*plan));
        for (const char* text : {"  head ", "  tail ", "(BATCH_MATMUL): transposed copies"}) {
            VERIFY_CONTAINS(summary, text);
        }
        QVERIFY(!summary.contains("outside") && !summary.contains("stimate"));
    }

    void listsOnlyTheOptionsThatAnOperatorHas() {
        const Operator pool{.code = OpCode::MAX_POOL_2D,
                            .options = {.present = true, .activation = Activation::Relu6, .strideWidth = 2}};
        std::string text;
        for (const auto& [name, value] : optionTexts(pool)) {
            text += fmt::format("{}={} ", name, value);
        }
        QCOMPARE(text, "padding=SAME stride_h=1 stride_w=2 filter_height=1 filter_width=1 activation=RELU6 ");
    }
};

const Suite<LabelsTest> labelsTest;

}  // namespace arenascope::testing

#include "labels_test.moc"
