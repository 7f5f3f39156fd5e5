#include <map>

#include "core/execution/execution.h"
#include "core/formats/plan_json.h"
#include "core/model_file/building/network.h"
#include "core/planning/checking/windows.h"
#include "core/planning/instructions/total_instructions.h"
#include "core/planning/placement.h"
#include "core/planning/search/plan_model.h"
#include "core/planning/streaming/least_order.h"
#include "core/planning/streaming/sections.h"
#include "core/rewrite/verify.h"
#include "tests/support/compiled_programs.h"
#include "tests/support/random_network.h"
#include "tests/support/runs.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class StreamingTest : public QObject {
    Q_OBJECT

    /// By trying every order, with no shortcut.
    static Bytes leastOfAllOrders(const RowProblem& problem, RowState& state,
                                  std::map<std::vector<std::int32_t>, Bytes>& known) {
        std::vector<std::int32_t> done;
        for (const LayerIndex layer : problem.tasks.indexes()) {
            done.push_back(state.done(layer));
        }
        if (const auto found = known.find(done); found != known.end()) {
            return found->second;
        }
        std::optional<Bytes> least;
        for (const LayerIndex layer : problem.tasks.indexes()) {
            for (RowCall call{layer, 1}; state.allows(call); ++call.units) {
                const Bytes need = state.needOf(call);
                state.run(call);
                const Bytes peak = std::max(need, leastOfAllOrders(problem, state, known));
                state.undo(call);
                least = std::min(least.value_or(peak), peak);
            }
        }
        return known[done] = least.value_or(problem.inputs);
    }

    static ModelPtr tallModel() {
        Network net(3);
        TensorIndex last = net.conv(net.input({1, 40, 8, 2}, ElementType::Int8), 16, 3);
        last = net.add(net.conv(net.depthwise(last), 16, 1), last);
        net.builder.output(net.dense(net.globalMean(net.conv(last, 8, 3, 2)), 4));
        return net.builder.build(ModelFormat::Tflite);
    }

private slots:
    void randomNetworksGiveTheirOutputsInsideTheirPlans() {
        for (std::uint32_t seed = 100; seed < 200; ++seed) {
            const ModelPtr model = randomCompilableNetwork(seed);
            PlanOptions options =
                compiledOptions(seed % 3 == 0 ? KernelLibrary::Reference : KernelLibrary::CmsisNn,
                                seed % 3 == 1 ? Cpu::CortexM55 : Cpu::CortexM4, seed % 5 < 2);
            options.budget.ram = seed % 7 == 0 ? std::optional(8000_B) : std::nullopt;
            const PlanPtr plan = planModel(model, options);
            QVERIFY2(!plan->hasErrors() && verifyRewrite(model, plan, Agreement::ToRoundingOfSums).ran,
                     qPrintable(QString::number(seed)));
            // Windows are moved aside, so only their padding to whole words is lost.
            QVERIFY2(plan->totalBytes - plan->lowerBound < 64_B, qPrintable(QString::number(seed)));
        }
    }

    void theBoundIsTheLeastOfAllOrders() {
        int improved = 0;
        for (std::uint32_t seed = 0; seed < 30; ++seed) {
            Network net(seed);
            const auto layer = [&](TensorIndex from, std::int32_t stride) {
                return net.conv(from, 4 * (1 + net.below(5)), 1 + 2 * net.below(2), stride);
            };
            const TensorIndex fork = layer(net.input({1, 5 + net.below(2), 2, 4}, ElementType::Int8), 1);
            const TensorIndex joined = net.concatenate({layer(layer(fork, 1), 2), layer(fork, 2)});
            net.builder.output(seed % 2 == 0 ? net.globalMean(joined) : layer(joined, 1));
            const ModelPtr model = net.builder.build();
            const RowProgram program = rowProgramOf(*model, mainGraph, {.asksForRows = seed % 3 > 0});
            const RowProblem problem(program, usualDevice(seed % 4 == 0 ? Cpu::CortexM4 : Cpu::Host));
            const Sections sections(problem, {}, [](double) {});
            const LeastOrder least =
                leastOrder(problem, sections.fastestIn(sections.leastPeak()), 0_B, {}, [](double) {});
            RowState state(problem);
            std::map<std::vector<std::int32_t>, Bytes> known;
            const Bytes truth = leastOfAllOrders(problem, state, known);
            QCOMPARE(least.bound, truth);
            QCOMPARE(peakOf(problem, least.order), truth);
            improved += truth < sections.leastPeak() ? 1 : 0;
        }
        QVERIFY(improved > 0);
    }

    void aBudgetBuysTime() {
        PlanOptions options = compiledOptions(KernelLibrary::CmsisNn);
        const PlanPtr least = planModel(tallModel(), options);
        QVERIFY(least->totalBytes * 4 < trustedPlanOf(tallModel(), {})->totalBytes);
        options.budget.ram = least->requiredBytes;
        QVERIFY(fitsBudget(*planModel(tallModel(), options)));
        options.budget.ram = least->requiredBytes - 1_B;
        QCOMPARE(planModel(tallModel(), options)->verdict->fit, Fit::Over);
        options.budget.ram = least->requiredBytes * 3;
        options.budget.reserve = 500_B;
        const PlanPtr roomy = planModel(tallModel(), options);
        QVERIFY(fitsBudget(*roomy) && instructionsOf(roomy->schedule) < instructionsOf(least->schedule));
    }

    void heliumKeepsTheScratchOfItsDepthwiseKernel() {
        const PlanPtr plan = planModel(tallModel(), compiledOptions(KernelLibrary::CmsisNn, Cpu::CortexM55));
        for (const Step& step : plan->schedule.steps) {
            QVERIFY(step.type != "DEPTHWISE_CONV_2D" ||
                    plan->schedule.buffers[step.bufferAt(Port::Scratch)].size == 4464_B);
        }
    }

    void theInputIsConsumedFromTheTop() {
        const PlanPtr plan = planModel(tallModel(), compiledOptions());
        const BufferId input = plan->schedule.routines.front().inputs.front();
        const StepIndex middle(plan->schedule.steps.size() / 2);
        const BufferId later = windowAt(plan->schedule, input, middle);
        const Range rows = rowsHeldBy(plan->schedule.buffers[later]);
        QVERIFY(rows.begin > 5 && rows.end == 40);
        Execution execution(plan, {.check = true});
        const ConstData given = execution.valueOf(input).data;
        const std::vector<std::byte> image(given.begin(), given.end());
        execution.runTo(middle);
        const BufferValue rest = execution.valueOf(later);
        QVERIFY(std::ranges::equal(rest.data, std::span(image).subspan(rest.start->count())));
    }

    void theCheckerFindsMissingRowsAndCrossingMoves() {
        const PlanPtr plan = planModel(tallModel(), compiledOptions());
        Schedule cutShort = plan->schedule;
        cutShort.buffers[cutShort.steps.front().bufferAt(Port::Output)].size -= 1_B;
        VERIFY_CONTAINS(QString::fromStdString(errorKinds(*makePlan(cutShort, {plan->offsets}))), "overflow");

        const auto takingOver = windowsTakingOver(*plan);
        const auto pair =
            std::ranges::find_if(takingOver, [](const auto& windows) { return windows.size() > 1; });
        IndexedVector<BufferId, Bytes> offsets = plan->offsets;
        offsets[pair->front()] = plan->totalBytes;
        VERIFY_CONTAINS(QString::fromStdString(withOffsets(*plan, offsets)->findings.front().message),
                        "change places");
    }

    void aSavedPlanOpensAndRuns() {
        for (const ModelPtr& model : {tallModel(), streamingModel()}) {
            const PlanPtr plan =
                planModel(model, compiledOptions(KernelLibrary::CmsisNn, Cpu::CortexM4, true));
            const std::string json = planJson(*plan);
            QCOMPARE(planJson(*parsePlan(json, nullptr)), json);
            QVERIFY(verifyRewrite(model, parsePlan(json, model), Agreement::ToRoundingOfSums).ran);
        }
    }

    void whatHasNoKernelIsRefusedByName() {
        Network net(1);
        const TensorIndex input = net.input({1, 4, 4, 2});
        net.builder.output(
            net.builder.apply(OpCode::SIN, {net.builder.apply(OpCode::L2_NORMALIZATION, {input})}));
        const QString error = errorOf([&] { planModel(net.builder.build(), compiledOptions()); });
        VERIFY_CONTAINS(error, "operator 0 (L2_NORMALIZATION)");
        VERIFY_CONTAINS(error, "operator 1 (SIN)");
    }
};

const Suite<StreamingTest> streamingTest;

}  // namespace arenascope::testing

#include "streaming_test.moc"
