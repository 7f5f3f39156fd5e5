#include "core/planning/search/plan_model.h"
#include "core/reports/remedies_section.h"
#include "core/reports/text_report.h"
#include "core/workflows/remedies/remedies.h"
#include "tests/support/dense_models.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class OnertHeapTest : public QObject {
    Q_OBJECT

    static PlanPtr planOf(const ModelPtr& model, PlanOptions options = {}) {
        options.runtime.name = Runtime::Onert;
        return planModel(model, options);
    }

    static PlanOptions trainingOf(std::int32_t batch, Optimizer optimizer = Optimizer::Sgd) {
        return {.shapes = {.batch = batch}, .training = {.mode = Mode::Training, .optimizer = optimizer}};
    }

    static TensorIndex ones(ModelBuilder& builder, const Shape& shape) {
        return builder.floats(shape, std::vector<float>(static_cast<std::size_t>(elementCount(shape)), 1));
    }

    static TensorIndex convolved(ModelBuilder& builder, TensorIndex input, TensorIndex filter,
                                 const OperatorOptions& options = {}) {
        const TensorIndex bias = ones(builder, {builder[filter].shape.front()});
        return builder.apply(OpCode::CONV_2D, {input, filter, bias}, options);
    }

    static ModelPtr perceptron() {
        ModelBuilder builder;
        const TensorIndex first = addDense(builder, builder.input({1, 20}), 24, Activation::Relu);
        const TensorIndex second = addDense(builder, first, 16, Activation::Relu6);
        builder.output(builder.apply(OpCode::SOFTMAX, {addDense(builder, second, 5)}));
        return builder.build();
    }

    /// The layers of MLPerf Tiny's anomaly detector.
    static ModelPtr autoencoder() {
        ModelBuilder builder;
        TensorIndex value = builder.input({1, 640});
        for (const std::int32_t units : {128, 128, 128, 128, 8, 128, 128, 128, 128}) {
            value = addDense(builder, value, units, Activation::Relu);
        }
        builder.output(addDense(builder, value, 640));
        return builder.build();
    }

    static ModelPtr smallCnn() {
        ModelBuilder builder;
        TensorIndex value = builder.input({1, 16, 16, 1});
        for (const auto& [filter, padding] :
             {std::pair{Shape{6, 3, 3, 1}, Padding::Same}, std::pair{Shape{8, 3, 3, 6}, Padding::Valid}}) {
            value = convolved(builder, value, ones(builder, filter),
                              {.activation = Activation::Relu, .padding = padding});
            value = builder.apply(OpCode::MAX_POOL_2D, {value},
                                  {.strideHeight = 2, .strideWidth = 2, .filterHeight = 2, .filterWidth = 2});
        }
        value = builder.apply(OpCode::RESHAPE, {value, builder.integers({2}, {-1, 72})});
        value = addDense(builder, addDense(builder, value, 16, Activation::Relu), 10);
        builder.output(builder.apply(OpCode::SOFTMAX, {value}));
        return builder.build();
    }

private slots:
    /// The peaks are those of the real onert, on two cores of an x86-64, for networks with these layers.
    void staysJustAboveTheRealPeaks() {
        const std::array<std::pair<ModelPtr, std::array<Bytes, 5>>, 3> measured{
            {{perceptron(), {50'879_B, 177'558_B, 187'925_B, 185'906_B, 196'249_B}},
             {smallCnn(), {169'055_B, 309'389_B, 327'252_B, 950'112_B, 967'975_B}},
             {autoencoder(), {1'149'238_B, 3'736'505_B, 5'871'024_B, 3'981'129_B, 6'115'648_B}}}};
        const std::array<PlanOptions, 5> runs{PlanOptions(), trainingOf(1), trainingOf(1, Optimizer::Adam),
                                              trainingOf(8), trainingOf(8, Optimizer::Adam)};
        for (const auto& [model, peaks] : measured) {
            for (std::size_t run = 0; run < runs.size(); ++run) {
                const PlanPtr plan = planOf(model, runs[run]);
                QVERIFY(plan->estimated);
                QVERIFY2(plan->requiredBytes >= peaks[run] &&
                             plan->requiredBytes <= peaks[run] + peaks[run] / 10 + 400'000_B,
                         fmt::format("{} for a peak of {}", plan->requiredBytes, peaks[run]).c_str());
            }
        }
    }

    void countsASharedFilterForEachReaderThatTransposesIt() {
        const auto planWith = [](std::int32_t lastDilation) {
            ModelBuilder builder;
            const TensorIndex filter = ones(builder, {4, 3, 3, 4});
            TensorIndex value = convolved(builder, builder.input({1, 8, 8, 4}), filter);
            value = convolved(builder, value, filter);
            builder.output(convolved(builder, value, filter, {.dilationWidth = lastDilation}));
            return planOf(builder.build());
        };
        const PlanPtr undilated = planWith(1);
        const PlanPtr dilated = planWith(2);
        QCOMPARE(outsideSize(*undilated, "transposed-weights"), 576_B * 3);
        QCOMPARE(outsideSize(*dilated, "transposed-weights"), 576_B * 2);
        QCOMPARE(outsideSize(*dilated, "weights") - outsideSize(*undilated, "weights"), 576_B);
    }

    void needsNeitherThreadsNorTransposedFiltersOnOneCore() {
        const ModelPtr model = smallCnn();
        const PlanPtr one = planOf(model, {.runtime = {.cores = 1}});
        QCOMPARE(outsideSize(*one, "weights"), model->constantBytes());
        QCOMPARE(outsideSize(*one, "transposed-weights") + outsideSize(*one, "threads"), 0_B);
        const PlanPtr two = planOf(model);
        const PlanPtr eight = planOf(model, {.runtime = {.cores = 8}});
        QCOMPARE(outsideSize(*eight, "threads"), outsideSize(*two, "threads") * 4);
        QCOMPARE(outsideSize(*planOf(model, {.device = {.cpu = Cpu::CortexA}}), "threads"),
                 outsideSize(*eight, "threads") / 2);
        QCOMPARE(eight->totalBytes, one->totalBytes);
        VERIFY_CONTAINS(errorOf([&] { planOf(model, {.runtime = {.cores = 2'000'000'000}}); }), "--cores");
    }

    void mapsAllWeightsButTheTransposedFilters() {
        const PlanPtr mapped = planOf(smallCnn(), {.runtime = {.mapsWeights = true}});
        QCOMPARE(outsideSize(*mapped, "weights"), 0_B);
        QCOMPARE(outsideSize(*mapped, "transposed-weights"), 216_B + 1728_B);
    }

    void mappingLowersTrainingOnlyWhilePreparingIsThePeak() {
        PlanOptions mapped = trainingOf(8);
        mapped.runtime.mapsWeights = true;
        QCOMPARE(planOf(smallCnn(), mapped)->requiredBytes, planOf(smallCnn(), trainingOf(8))->requiredBytes);
        QVERIFY(outsideSize(*planOf(autoencoder(), trainingOf(8)), "preparing") > 500'000_B);
        QCOMPARE(outsideSize(*planOf(autoencoder(), mapped), "preparing"), 0_B);
    }

    void keepsTheInputsThatABatchMatMulTransposes() {
        const auto keptWith = [](const OperatorOptions& options) {
            ModelBuilder builder;
            builder.output(builder.apply(OpCode::BATCH_MATMUL,
                                         {builder.input({2, 4, 4}), builder.input({1, 4, 4})}, options));
            return outsideSize(*planOf(builder.build()), "kernel-scratch");
        };
        QCOMPARE(keptWith({}), 64_B);
        QCOMPARE(keptWith({.transposeRight = true}), 0_B);
        QCOMPARE(keptWith({.transposeLeft = true}), 192_B);
    }

    void mapsTheWeightsIfAPackagesConfigSaysSo() {
        Model model = *perceptron();
        for (const auto& [value, maps] :
             {std::pair{"1", true}, {"false", true}, {"0", false}, {"OFF", false}, {"", false}}) {
            model.packageConfig["USE_MMAPED_DATA"] = value;
            QCOMPARE(outsideSize(*planOf(std::make_shared<Model>(model)), "weights") == 0_B, maps);
        }
    }

    void offersMappedWeightsAsARemedy() {
        const Remedies remedies = findRemedies(
            {autoencoder()}, {.runtime = {.name = Runtime::Onert}, .budget = {.ram = 500'000_B}});
        QCOMPARE(remedies.given->verdict->fit, Fit::Over);
        QVERIFY(remedies.ranked.front().fits);
        VERIFY_CONTAINS(QString::fromStdString(commandsOf(remedies.ranked.front(), {"model"}).front()),
                        "--map-weights");
    }

    void countsNoFlashUnderLinux() {
        const BudgetOptions budget{.ram = 1'000'000_B, .flash = 100_B};
        const auto planOn = [&](Runtime runtime, Cpu cpu) {
            return planModel(perceptron(),
                             {.runtime = {.name = runtime}, .device = {.cpu = cpu}, .budget = budget});
        };
        QVERIFY(planOn(Runtime::Tflm, Cpu::CortexM4)->verdict->lacksFlash());
        for (const PlanPtr& plan : {planOn(Runtime::Onert, Cpu::Host), planOn(Runtime::Tflm, Cpu::CortexA)}) {
            QCOMPARE(plan->verdict->fit, Fit::Fits);
            QVERIFY(!plan->verdict->flash);
            const QString report = QString::fromStdString(textReport(*plan, "plan.md"));
            VERIFY_CONTAINS(report, "flash is not checked");
            QVERIFY(!report.contains("Flash"));
        }
    }

    void promisesNoFitForASavedPlanWithoutTheHeap() {
        Plan saved = *planOf(perceptron(), {.budget = {.ram = 1'000'000_B}});
        QCOMPARE(saved.verdict->fit, Fit::Fits);
        saved.outside.resize(1);
        renewVerdict(saved);
        QCOMPARE(saved.verdict->fit, Fit::Unknown);
    }
};

const Suite<OnertHeapTest> onertHeapTest;

}  // namespace arenascope::testing

#include "onert_heap_test.moc"
