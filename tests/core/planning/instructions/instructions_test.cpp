// The figures here were counted by an emulator, as docs/performance.md describes, and the estimate was not
// fitted to them. They must be measured again if a sample changes.

#include "core/formats/plan_json.h"
#include "core/model_file/building/model_builder.h"
#include "core/planning/analysis/layers.h"
#include "core/planning/instructions/cmsis_nn_instructions.h"
#include "core/planning/instructions/total_instructions.h"
#include "core/planning/search/plan_model.h"
#include "core/reports/layer_report.h"
#include "core/reports/plan_sections.h"
#include "tests/support/rewrites.h"
#include "tests/support/sample_plans.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class InstructionsTest : public QObject {
    Q_OBJECT

    static PlanOptions on(Cpu cpu, std::optional<KernelLibrary> kernels = {}) {
        return {.runtime = {.name = Runtime::Tflm}, .device = {.cpu = cpu, .kernels = kernels}};
    }

    static std::string missOf(std::int64_t estimate, std::int64_t measured, std::int64_t percent = 10) {
        return std::abs(estimate - measured) * 100 <= measured * percent
                   ? ""
                   : fmt::format("estimated {}, but measured {}", estimate, measured);
    }

    /// It counts its rounds, and passes four small tensors on.
    static ModelPtr countingLoop(std::int32_t rounds, bool startsAtAnInput = false) {
        ModelBuilder model;
        const auto values = [&](auto add) {
            std::vector<TensorIndex> tensors{(model.*add)({1}, ElementType::Int32, {})};
            for (int value = 0; value < 4; ++value) {
                tensors.push_back((model.*add)({1, 2, 2, 4}, ElementType::Int8, {{0.05F}, {3}}));
            }
            return tensors;
        };
        const GraphIndex condition = model.addGraph();
        const TensorIndex goesOn = model.tensor({1}, ElementType::Bool);
        model.add({OpCode::LESS, {values(&ModelBuilder::input)[0], model.integers({1}, {rounds})}, {goesOn}});
        model.output(goesOn);
        const GraphIndex body = model.addGraph();
        std::vector<TensorIndex> results = values(&ModelBuilder::input);
        results[0] = model.apply(OpCode::ADD, {results[0], model.integers({1}, {1})});
        model.graph().outputs = results;
        model.select(mainGraph);
        std::vector<TensorIndex> inputs = values(&ModelBuilder::input);
        inputs[0] = startsAtAnInput ? inputs[0] : model.integers({1}, {0});
        model.graph().outputs = values(&ModelBuilder::tensor);
        model.add({OpCode::WHILE,
                   inputs,
                   model.graph().outputs,
                   {.present = true, .firstChild = condition, .secondChild = body}});
        return model.build(ModelFormat::Tflite);
    }

private slots:
    void callsOfCmsisNnOnAFewPixelsTakeWhatWasMeasured() {
        struct MeasuredCall {
            CmsisKernel kernel;
            WindowGeometry geometry;
            std::array<std::int64_t, 3> instructions;  ///< On a Cortex-M3, M4 and M55.
        };
        using enum CmsisKernel;
        const std::vector<MeasuredCall> calls{
            {Convolution, {1, {2, 1, 2}, {2, 1, 2}, 1, 52}, {4211, 4256, 2175}},
            {Convolution, {1, {2, 2, 3, 1, 1, 1}, {7, 3, 5}, 16, 24}, {105'016, 71'470, 12'932}},
            {Pointwise, {1, {1, 1}, {3, 3}, 38, 16}, {9465, 8059, 2190}},
            {Pointwise, {1, {3, 2, 1, 2}, {1, 1, 1, 2}, 28, 40}, {19'788, 18'030, 3223}},
            {Depthwise3x3, {1, {3, 1, 3, 2}, {3, 1, 3, 2}, 21, 21}, {2118, 1821, 1822}},
            {DepthwiseBuffered, {1, {2, 2, 5, 1, 1, 2}, {3, 1, 5, 1, 1, 2}, 24, 24}, {11'480, 10'502, 4056}},
            {DepthwisePlain, {1, {7, 1, 7}, {11, 5, 7}, 48, 48}, {214'884, 210'335, 193'570}},
            {Dense, {1, {}, {}, 788, 84}, {223'884, 128'520, 32'718}},
            {MaxPool, {1, {7, 2, 5, 2}, {5, 3, 5, 2, 1, 2}, 92, 92}, {80'513, 80'485, 13'614}},
            {Add, {1, {}, {}, 24, 24}, {2107, 2050, 426}},
            {Multiply, {1, {}, {5, 5}, 9, 9}, {1666, 1710, 385}}};
        for (const auto& [kernel, geometry, measured] : calls) {
            for (std::size_t cpu = 0; const Simd simd : {Simd::None, Simd::Dsp, Simd::Helium}) {
                QCOMPARE(missOf(instructionsOf(kernel, geometry, simd), measured[cpu++], 20), "");
            }
        }
    }

    void theSamplesTakeWhatTheRealRuntimeTakes() {
        const std::array builds{on(Cpu::CortexM4), on(Cpu::CortexM4, KernelLibrary::Reference),
                                on(Cpu::CortexM55), on(Cpu::CortexM55, KernelLibrary::Reference)};
        const std::map<std::string, std::array<std::int64_t, 4>> measured{
            {"int8.tflite", {5'835'100, 23'218'370, 2'315'791, 23'155'734}},
            {"chain.circle", {4'353'540, 4'079'614, 4'041'259, 4'097'470}},
            {"branching.circle", {11'447'848, 10'965'880, 10'195'322, 10'287'652}},
            {"residual.circle", {6'118'211, 5'792'315, 5'566'908, 5'627'834}},
            {"shapes.circle", {822'108, 759'000, 778'348, 786'782}}};
        for (const auto& [name, counts] : measured) {
            for (std::size_t build = 0; build < builds.size(); ++build) {
                QCOMPARE(missOf(instructionsOf(samplePlan(name, builds[build])->schedule), counts[build]),
                         "");
            }
        }
    }

    void eachLayerTakesWhatWasMeasured() {
        const std::map<Cpu, std::vector<std::int64_t>> measured{
            {Cpu::CortexM4,
             {1'354'303, 650'745, 869'803, 310'465, 521'338, 595'365, 709'242, 149'348, 271'050, 400'119,
              1037, 2394}},
            {Cpu::CortexM55,
             {467'431, 399'476, 285'648, 132'496, 140'368, 202'776, 162'896, 51'329, 61'040, 409'302, 647,
              2558}}};
        for (const auto& [cpu, counts] : measured) {
            const PlanPtr plan = samplePlan("int8.tflite", on(cpu));
            const std::vector<Layer> layers = layersOf(*plan);
            QCOMPARE(layers.size(), counts.size());
            for (std::size_t layer = 0; layer < layers.size(); ++layer) {
                QCOMPARE(missOf(layers[layer].instructions, counts[layer], 20), "");
            }
        }
    }

    void aLoopCountsAllItsRounds() {
        for (const auto& [rounds, measured] :
             std::map<std::int32_t, std::int64_t>{{10, 43'357}, {20, 83'967}}) {
            QCOMPARE(missOf(instructionsOf(planModel(countingLoop(rounds), on(Cpu::CortexM4))->schedule),
                            measured),
                     "");
        }
    }

    void theCopiesOfATiledModelCount() {
        // Tiling adds 1 % to its multiply-adds, and 12 % to its instructions.
        const Rewrite tiled = optimized(sampleModel("int8.tflite"), on(Cpu::CortexM55), {.tile = true});
        QCOMPARE(missOf(tiled.costs.instructions, 2'603'957, 5), "");
        QVERIFY(tiled.costs.extraTime > 4 * tiled.costs.extraWork);
    }

    void whatWasNotMeasuredGetsNoFigure() {
        for (const Cpu cpu : {Cpu::Host, Cpu::CortexM0, Cpu::Esp32S3}) {
            QCOMPARE(instructionsOf(samplePlan("int8.tflite", on(cpu))->schedule), 0);
        }
        QCOMPARE(instructionsOf(planModel(countingLoop(10, true), on(Cpu::CortexM4))->schedule), 0);

        ModelBuilder model;
        model.output(model.apply(OpCode::SIN, {model.apply(OpCode::RELU, {model.input({1, 8})})}));
        const PlanPtr partlyKnown = planModel(model.build(ModelFormat::Tflite), on(Cpu::CortexM4));
        QCOMPARE(instructionsOf(partlyKnown->schedule), 0);
        QVERIFY(layersText(*partlyKnown).find("nstructions") == std::string::npos);
        QVERIFY(layersJson(*partlyKnown).find("estimated_instructions") == std::string::npos);
        QVERIFY(layersCsv(*partlyKnown).ends_with(",\n"));
    }

    void reportsCallItAnEstimateAndASavedPlanKeepsIt() {
        const PlanPtr plan = samplePlan("int8.tflite", on(Cpu::CortexM4));
        const std::int64_t total = instructionsOf(plan->schedule);
        VERIFY_CONTAINS(
            pageAsText({.sections = {requiredSection(*plan)}}).c_str(),
            fmt::format("about {} instructions for one run (an estimate", instructionsText(total)).c_str());
        VERIFY_CONTAINS(layersText(*plan).c_str(), "The instructions are an estimate");
        QCOMPARE(instructionsOf(parsePlan(planJson(*plan))->schedule), total);
    }

    void itIsShownWithThreeDigits() {
        QCOMPARE(instructionsText(0), "0");
        QCOMPARE(instructionsText(999), "999");
        QCOMPARE(instructionsText(1234), "1,230");
        QCOMPARE(instructionsText(9'995'000), "10,000,000");
    }
};

const Suite<InstructionsTest> instructionsTest;

}  // namespace arenascope::testing

#include "instructions_test.moc"
