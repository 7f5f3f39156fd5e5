#include "core/workflows/language_model.h"

#include "core/formats/plan_json.h"
#include "core/planning/analysis/explain.h"
#include "core/planning/search/plan_model.h"
#include "core/workflows/remedies/remedies.h"
#include "sample_models/maker/transformers.h"
#include "tests/support/kernel_cases.h"
#include "tests/support/runs.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class LanguageModelTest : public QObject {
    Q_OBJECT

    static inline const std::vector<std::int32_t> prompt{1, 5, 9, 33, 2, 60, 17, 4};

    static Values logitsOf(const PlanPtr& plan) {
        const Generation generation = generateTokens(plan, {.prompt = prompt, .newTokens = 1, .check = true});
        return generation.faults.empty() ? storedValues(generation.results.type, generation.results.data)
                                         : Values();
    }

    static PlanOptions withTokens(std::int32_t context, Runtime runtime = Runtime::Onert) {
        PlanOptions options;
        options.shapes.context = context;
        options.runtime.name = runtime;
        return options;
    }

private slots:
    // Recorded from onert at commit 8381ff0df, with its cpu and ggml backends.
    void theSampleGivesOnertsArenasAndLogits() {
        const PlanPtr plan = planModel(sampleModel("decoder.circle"), {});
        QCOMPARE(plan->arenas[ArenaIndex(0)].bytes, 1152_B);
        QCOMPARE(plan->arenas[ArenaIndex(1)].bytes, 1408_B);
        const Values logits = logitsOf(plan);
        Values firsts;
        for (std::size_t first = 0; first < logits.size(); first += 64) {
            firsts.push_back(logits[first]);
        }
        VERIFY_CLOSE(firsts, 1e-4,
                     {0.574967, 0.088240, -0.268357, -0.556161, -0.155753, -0.909971, 0.019805, -0.079064});
    }

    void everyFormOfCacheGivesTheSameLogitsAtAnyContext() {
        const Values expected = logitsOf(planModel(makeDecoder({}).build(), {}));
        QCOMPARE(expected.size(), 8 * 64);
        for (const auto form : {DecoderRecipe::Fused, DecoderRecipe::Returned, DecoderRecipe::Appended}) {
            for (const PlanOptions& options :
                 {withTokens(32), withTokens(8, Runtime::Ideal), withTokens(160, Runtime::Ideal)}) {
                QCOMPARE_LT(largestDifference(
                                logitsOf(planModel(makeDecoder({.form = form}).build(), options)), expected),
                            1e-4);
            }
        }
    }

    void theCacheFillsThePeakUnderEveryRuntime() {
        for (const Runtime runtime : {Runtime::Onert, Runtime::Ideal}) {
            const PlanPtr plan = planModel(sampleModel("decoder.circle"), withTokens(1024, runtime));
            const PeakShare largest = whatFills(*plan, plan->peakStep).front();
            QCOMPARE(largest.label, "key-value cache");
            QCOMPARE(largest.bytes, 512_B * 1024);
            QVERIFY(plan->requiredBytes > largest.bytes);
            QCOMPARE(plan->schedule.buffers[largest.buffers.back()].cache->layer, 1);
        }
    }

    void aSavedPlanKeepsItsContext() {
        const ModelPtr model = sampleModel("decoder.circle");
        const PlanPtr plan = planModel(model, withTokens(64));
        QCOMPARE(planJson(*parsePlan(planJson(*plan), model)), planJson(*plan));
    }

    void onertCannotTakeJustAnyContext() {
        QVERIFY(planModel(sampleModel("decoder.circle"), withTokens(40))->hasErrors());
        VERIFY_CONTAINS(errorOf([] { planModel(sampleModel("chain.circle"), withTokens(32)); }),
                        "no key-value cache");
        VERIFY_CONTAINS(errorOf([] {
                            generateTokens(planModel(sampleModel("decoder.circle"), withTokens(32)),
                                           {.newTokens = 33});
                        }),
                        "holds 32");
    }

    void constantsThatFixTheContextFollowIt() {
        ModelBuilder builder;
        const TensorIndex cache = builder.input({1, 2, 8, 8});
        const TensorIndex whole =
            builder.apply(OpCode::DYNAMIC_UPDATE_SLICE,
                          {cache, builder.input({1, 2, 1, 8}), builder.integers({4}, {0, 0, 0, 0})});
        const TensorIndex keys = builder.apply(OpCode::RESHAPE, {whole, builder.integers({3}, {2, 8, 8})});
        builder.output(
            builder.apply(OpCode::BATCH_MATMUL, {builder.input({2, 1, 8}), keys}, {.transposeRight = true}));
        builder.output(whole);
        const PlanPtr plan = planModel(builder.build(), withTokens(20));
        QCOMPARE(plan->schedule.model->graphs[mainGraph].tensors[keys].shape, Shape({2, 20, 8}));
        QCOMPARE(std::ranges::count(plan->findings, FindingKind::Resized, &Finding::kind), 1);
    }

    void theLongestContextLeavesRoomForThePrompt() {
        PlanOptions options;
        options.budget.ram = 2_B * 1024 * 1024;
        const ModelPtr model = sampleModel("prefill.circle");
        const std::optional<LongestInput> longest = findRemedies({model}, options).longest;
        QVERIFY(longest);
        options.shapes.context = longest->length;
        const std::vector<DecoderPhase> phases = phasesOf(planModel(model, options));
        QCOMPARE(phases.size(), 2);
        QCOMPARE(phases.front().tokens, 32);
        QVERIFY(fitsBudget(*phases.front().plan) && fitsBudget(*phases.back().plan));
        options.shapes.context = longest->length + 1;
        QVERIFY(!fitsBudget(*phasesOf(planModel(model, options)).front().plan));
    }

    void anOpenDimensionHasALargestSizeToo() {
        ModelBuilder builder;
        const TensorIndex input = builder.input({1, 1, 4});
        builder[input].signature = {1, -1, 4};
        builder.output(builder.apply(OpCode::RELU, {input}));
        PlanOptions options{.runtime = {.name = Runtime::Ideal}};
        options.budget.ram = 1000_B;
        const Remedies remedies = findRemedies({builder.build()}, options);
        QCOMPARE(remedies.longest->length, 62);
        QVERIFY(remedies.ranked.front().fits);
    }

    void aPromptIsNumbers() {
        QCOMPARE(parseTokens("[1, 15,7 ]"), std::vector({1, 15, 7}));
        VERIFY_CONTAINS(errorOf([] { parseTokens("Once upon"); }), "no tokenizer");
    }
};

const Suite<LanguageModelTest> languageModelTest;

}  // namespace arenascope::testing

#include "language_model_test.moc"
