#include "core/execution/execution.h"
#include "core/model_file/model_edit.h"
#include "core/planning/search/plan_model.h"
#include "tests/support/kernel_cases.h"
#include "tests/support/runs.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class PackedOperandsTest : public QObject {
    Q_OBJECT

    using enum OpCode;
    using enum ElementType;

    static PlanPtr idealPlan(const ModelPtr& model) {
        return planModel(model, {.runtime = {.name = Runtime::Ideal}});
    }

    static Values runOf(const ModelPtr& model, const std::vector<float>& input = {}) {
        Execution execution(idealPlan(model), {.check = true});
        if (!input.empty()) {
            execution.setInput(0, std::as_bytes(std::span(input)));
        }
        execution.run();
        return outputValues(execution);
    }

    static TensorIndex packed(ModelBuilder& builder, const Shape& shape, ElementType type,
                              const std::vector<std::uint8_t>& bytes, const Quantization& quantization = {}) {
        return builder.constant(shape, type, std::as_bytes(std::span(bytes)), quantization);
    }

    static void giveFloats(ModelBuilder& builder, TensorIndex result) {
        builder[result].type = Float32;
        builder[result].quantization = {};
        builder.output(result);
    }

    /// Weights [[1, 2, 3, 4], [-1, 0, 5, 7]] in blocks of two, with the scales [[1, 10], [0.5, 2]].
    static ModelBuilder blockwiseDense() {
        ModelBuilder builder;
        builder.floats({1}, {0});  // Nothing reads it, so an edit would like to renumber the rest.
        const TensorIndex weights = packed(builder, {2, 4}, Int4, {0x21, 0x43, 0x0F, 0x75});
        builder.output(builder.apply(FULLY_CONNECTED, {builder.input({1, 4}), weights, {}}));
        const TensorIndex scales = builder.floats({2, 2}, {1, 10, 0.5, 2});
        builder[weights].blockScales = BlockScales{2, {scales.value}};
        return builder;
    }

private slots:
    void ggmlTablesUnpack() {
        // A scale of 0.5 in float16, then a minimum or a sum of 1 for the types that have one.
        for (const auto& [type, first, last] : {std::tuple{GgmlQ4, -2.5, 1.0},
                                                {GgmlQ4WithMinimum, 2.5, 6.0},
                                                {GgmlQ8, -46.5, -46.5},
                                                {GgmlQ8WithSum, -46.5, -46.5}}) {
            std::vector<std::uint8_t> block{0x00, 0x38, 0x00, 0x3C};
            block.resize(type == GgmlQ4 || type == GgmlQ8 ? 2 : 4);
            block.resize(blockBytesOf(type), 0xA3);
            ModelBuilder builder;
            giveFloats(builder, builder.apply(GATHER, {packed(builder, {1, 32}, type, block),
                                                       builder.integers({1}, {0})}));
            const Values row = runOf(builder.build());
            QCOMPARE(row.front(), first);
            QCOMPARE(row.back(), last);
        }
    }

    void aBlockThatIsCutShortIsRefused() {
        ModelBuilder builder;
        giveFloats(builder,
                   builder.apply(GATHER, {packed(builder, {2, 32}, GgmlQ4, std::vector<std::uint8_t>(35)),
                                          builder.integers({1}, {0})}));
        VERIFY_CONTAINS(errorOf([&] { return builder.build(); }), "needs 36");
    }

    void uint4WeightsHaveZeroPoints() {
        ModelBuilder builder;
        const TensorIndex weights = packed(builder, {2, 2}, UInt4, {0xF0, 0x98}, {{1, 2}, {8, 1}});
        builder.output(builder.apply(FULLY_CONNECTED, {builder.input({1, 2}), weights, {}}));
        VERIFY_VALUES(runOf(builder.build(), {1, 10}), {62, 174});
    }

    void blockwiseWeightsRunInBothFormatsAndSurviveAnEdit() {
        for (const ModelFormat format : {ModelFormat::Circle, ModelFormat::Tflite}) {
            ModelEdit edit(blockwiseDense().build(format));
            edit.removeUnusedTensors();
            VERIFY_VALUES(runOf(edit.apply(), {1, 1, 1, 1}), {73, 23.5});
        }
    }

    void binaryCodesAddUpToRows() {
        // Row 0 is 2 * [+, -, +] + 0.5 * [+, +, -], and row 1 is 3 * [-, +, -].
        for (const OpCode code : {BCQ_FULLY_CONNECTED, BCQ_GATHER}) {
            ModelBuilder builder;
            const TensorIndex scales = builder.floats({3}, {2, 0.5, 3});
            const TensorIndex codes = builder.integers({3, 1}, {0b101, 0b011, 0b010});
            const TensorIndex clusters = builder.integers({2, 2}, {2, 1, 1, 1});
            builder.output(
                code == BCQ_GATHER
                    ? builder.apply(code, {scales, codes, builder.integers({2}, {1, 0}), clusters},
                                    {.hiddenSize = 3})
                    : builder.apply(code, {builder.floats({3, 1}, {1, 10, 100}), scales, codes, {}, clusters},
                                    {.hiddenSize = 3}));
            QCOMPARE(runOf(builder.build()),
                     code == BCQ_GATHER ? Values({-3, 3, -3, 2.5, -1.5, 1.5}) : Values({137.5, -273}));
            QCOMPARE(std::ranges::count(idealPlan(builder.build())->findings, FindingKind::AssumedLayout,
                                        &Finding::kind),
                     1);
        }
    }

    void scatteredUpdatesAddUp() {
        const Given places{{3, 1}, {2, 0, 2}, Int32};
        VERIFY_VALUES(resultOf(SCATTER_ND, {places, counting({3, 2}), parameter({3, 2})}, {}, Given()),
                      {2, 3, 0, 0, 4, 6});
        VERIFY_CONTAINS(errorOf<RunError>([&] {
                            resultOf(SCATTER_ND, {places, counting({3, 2}), parameter({2, 2})}, {}, Given());
                        }),
                        "outside");
    }

    void aQuarterTurnSwapsEachPair() {
        const std::vector<Given> inputs{
            {{1, 1, 1, 4}, {1, 2, 3, 4}}, {{4}, {1, 1, 1, 1}}, {{4}, {0, 0, 0, 0}}};
        VERIFY_VALUES(resultOf(ROPE, inputs), {-3, -4, 1, 2});
        VERIFY_VALUES(resultOf(ROPE, inputs, {.ropeMode = 1}), {-2, 1, -4, 3});
    }

    void microscalingPlansWithItsScalesAndSaysThatItCannotRun() {
        ModelBuilder builder;
        const TensorIndex narrow = builder.apply(QUANTIZE, {builder.input({2, 40})});
        builder[narrow].type = MxFp4;
        giveFloats(builder, builder.apply(DEQUANTIZE, {narrow}));
        const PlanPtr plan = idealPlan(builder.build());
        QCOMPARE(plan->schedule.buffers[bufferWithKey(*plan, "t1")].size, 68_B);
        QCOMPARE(plan->findings.front().kind, FindingKind::CannotRun);
        QCOMPARE(plan->findings.front().step, StepIndex(0));
    }

    void aTypeThatAKernelLacksIsFoundBeforeTheRun() {
        ModelBuilder builder;
        builder.output(builder.apply(CUMSUM, {builder.input({4}, Float16), builder.integers({}, {0})}));
        VERIFY_CONTAINS(QString::fromStdString(idealPlan(builder.build())->findings.front().message),
                        "no kernel for float16");
    }
};

const Suite<PackedOperandsTest> packedOperandsTest;

}  // namespace arenascope::testing

#include "packed_operands_test.moc"
