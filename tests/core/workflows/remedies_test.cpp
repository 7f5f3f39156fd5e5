#include "core/workflows/remedies/remedies.h"

#include <QRegularExpression>

#include "core/model_file/building/network.h"
#include "core/planning/budget/demand.h"
#include "core/planning/search/plan_model.h"
#include "core/planning/search/trainable_search.h"
#include "core/reports/remedies_section.h"
#include "tests/support/random_graph.h"
#include "tests/support/runs.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class RemediesTest : public QObject {
    Q_OBJECT

    static ModelPtr threeLayers() {
        Network net(5);
        const TensorIndex features = net.conv(net.conv(net.input({1, 6, 6, 2}), 4, 3), 8, 3);
        net.builder.output(net.dense(net.flatten(net.pool(features)), 4));
        return net.builder.build();
    }

    /// The size and the trained weights of every sound choice of parts.
    static std::vector<std::pair<Bytes, std::int64_t>> everyChoice(const ModelPtr& model,
                                                                   PlanOptions options) {
        const TrainableOps all = weightedOperators(*model, options);
        std::vector<std::pair<Bytes, std::int64_t>> choices;
        for (unsigned digits = 1; digits < 1U << 2 * all.size(); ++digits) {
            options.training.trainableOps.clear();
            for (unsigned rest = digits; const auto& [op, part] : all) {
                if (rest % 4 > 0) {
                    options.training.trainableOps[op] = static_cast<TrainedPart>(rest % 4 - 1);
                }
                rest /= 4;
            }
            if (const PlanPtr plan = tryPlan(model, options); plan && !plan->hasErrors()) {
                choices.emplace_back(
                    plan->requiredBytes + demandOf(*plan).uncertainty,
                    trainedWeightCount(model->graphs[mainGraph], options.training.trainableOps));
            }
        }
        return choices;
    }

private slots:
    void offersNothingForAPlanThatFits() {
        const Remedies remedies = findRemedies({randomGraph(1)}, {.budget = {.ram = 1000000_B}});
        QVERIFY(remedies.ranked.empty() && !remedies.floor);
    }

    void eachRemedyHasTheSizeThatItsOptionsGive() {
        const ModelPtr model = randomGraph(2, 16, ModelFormat::Tflite);
        for (PlanOptions options : {PlanOptions{.device = {.cpu = Cpu::CortexM4}},
                                    PlanOptions{.shapes = {.batch = 4},
                                    .runtime = {.name = Runtime::Ideal},
                                    .training = {.mode = Mode::Training, .optimizer = Optimizer::Adam}}}) {
            options.budget.ram = planModel(model, options)->requiredBytes * 5 / 6;
            const Remedies remedies = findRemedies({model}, options);
            QVERIFY(remedies.ranked.size() >= 2 && remedies.ranked.front().fits && !remedies.floor);
            QVERIFY(std::ranges::is_partitioned(remedies.ranked, &Remedy::fits));
            for (const Remedy& remedy : remedies.ranked) {
                const PlanPtr plan = planModel(
                    remedy.rewrites.empty() ? model : remedy.rewrites[0].rewrite.model, remedy.options);
                QCOMPARE(plan->requiredBytes, remedy.requiredBytes);
                QCOMPARE(fitsBudget(*plan), remedy.fits);
                QCOMPARE(remedy.stockRuntime, remedy.options.runtime.name != Runtime::Ideal);
            }
        }
    }

    void ranksTheSameResultAboveTrainingLess() {
        PlanOptions options{.shapes = {.batch = 8},
                            .runtime = {.name = Runtime::Ideal},
                            .training = {.mode = Mode::Training}};
        options.budget.ram = planModel(threeLayers(), options)->requiredBytes * 2 / 3;
        const Remedy first = findRemedies({threeLayers()}, options).ranked.at(0);
        QVERIFY(first.fits && first.options.training.microBatch && !first.choosesOperators);
    }

    void offersAGeneratedProgramWithItsCost() {
        const PlanOptions options{.device = {.cpu = Cpu::CortexM4}, .budget = {.ram = 14'000_B}};
        const Remedy first = findRemedies({sampleModel("int8.tflite")}, options).ranked.at(0);
        QVERIFY(first.fits && first.options.runtime.name == Runtime::Compiled);
        VERIFY_CONTAINS(QString::fromStdString(first.cost), "in place of an interpreter");
        VERIFY_CONTAINS(QString::fromStdString(commandsOf(first, {"int8.tflite"}).front()),
                        QRegularExpression("^arenascope compile int8.tflite .* -o int8_program.c$"));
    }

    void namesWhatSetsTheFloor() {
        const Remedies remedies = findRemedies({threeLayers()}, {.budget = {.ram = 100_B}});
        QVERIFY(remedies.floor);
        const Floor floor = remedies.floor.value_or(Floor{});
        QVERIFY(floor.plan->schedule.options.runtime.inputRows);
        QVERIFY(std::ranges::none_of(remedies.ranked, &Remedy::fits));
        const Buffer& largest = floor.plan->schedule.buffers[floor.buffers.at(0)];
        QVERIFY(largest.aliveAt(floor.step));
        VERIFY_CONTAINS(QString::fromStdString(floor.explanation), QString::fromStdString(largest.key));
    }

    void trainsAsManyWeightsAsBruteForce() {
        const ModelPtr model = threeLayers();
        for (const Runtime runtime : {Runtime::Ideal, Runtime::OnertMicro}) {
            PlanOptions options{.runtime = {.name = runtime},
                                .training = {.mode = Mode::Training, .optimizer = Optimizer::Adam}};
            auto choices = everyChoice(model, options);
            std::ranges::sort(choices);
            QVERIFY(choices.size() > 20);
            std::int64_t most = 0;
            for (const auto& [bytes, weights] : choices) {
                if (weights <= most) {
                    continue;
                }
                most = weights;
                options.budget.ram = bytes;
                const PlanPtr found = planMostWeights(model, options, 0);
                QVERIFY(found && fitsBudget(*found));
                QVERIFY(trainedWeightCount(model->graphs[mainGraph],
                                           found->schedule.options.training.trainableOps) >= most);
            }
        }
    }
};

const Suite<RemediesTest> remediesTest;

}  // namespace arenascope::testing

#include "remedies_test.moc"
