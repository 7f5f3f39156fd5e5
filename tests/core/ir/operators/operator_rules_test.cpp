#include "core/ir/operator_rules.h"

#include "core/ir/shape_inference.h"
#include "tests/support/kernel_cases.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class OperatorRulesTest : public QObject {
    Q_OBJECT

    using enum OpCode;
    using enum ElementType;

    static Operands lastOperands(ModelBuilder& builder) {
        return operandsOf(builder.graph(), builder.graph().operators.back());
    }

    static QString refusalOf(OpCode code, const std::vector<Given>& inputs,
                             const OperatorOptions& options = {}, const std::optional<Given>& result = {}) {
        return errorOf(
            [&] { inferShapes(*singleOperator(code, inputs, options, result).build(), mainGraph, {}); });
    }

private slots:
    void rulesAndKernelsAgree() {
        int kernels = 0;
        for (std::int32_t number = -20; number < 300; ++number) {
            const auto code = static_cast<OpCode>(number);
            const OperatorRule* rule = ruleFor(code);
            const KernelEntry* kernel = kernelFor(code);
            const std::string name = opName(code);
            QVERIFY2(rule == nullptr || (rule->outputShapes != nullptr && rule->checkTypes != nullptr),
                     name.c_str());
            QVERIFY2(kernel == nullptr ||
                         (rule != nullptr && kernel->prepareForward != nullptr && !kernel->types.empty()),
                     name.c_str());
            QVERIFY2((rule != nullptr && rule->backwardNeeds != nullptr) ==
                         (kernel != nullptr && kernel->prepareBackward != nullptr),
                     name.c_str());
            kernels += kernel != nullptr ? 1 : 0;
        }
        QCOMPARE_GT(kernels, 100);
    }

    void aWindowsDistanceIsTheWidestGapOfAnyRow() {
        std::mt19937 random(3);
        const auto pick = [&](int most) { return std::uniform_int_distribution(1, most)(random); };
        for (int round = 0; round < 300; ++round) {
            const OperatorOptions options{.padding = static_cast<Padding>(round % 2),
                                          .strideHeight = pick(3),
                                          .dilationHeight = pick(2)};
            const Shape filter{pick(6), pick(5), 1, pick(4)};
            const int span = (filter[1] - 1) * options.dilationHeight + 1;
            const int rows = pick(12) + (options.padding == Padding::Valid ? span : 0);
            ModelBuilder builder = singleOperator(CONV_2D, {{{1, rows, 2, filter[3]}}, {filter}}, options);
            const int outputRows = lastOperands(builder).output().shape[1];
            const int padding = std::max((outputRows - 1) * options.strideHeight + span - rows, 0) / 2;
            int widest = 0;
            for (int row = 0; row < outputRows; ++row) {
                widest =
                    std::max(widest, 8 * ((row + 1) * filter[0] -
                                          std::max(row * options.strideHeight - padding, 0) * filter[3]));
            }
            QCOMPARE(safeDistance(lastOperands(builder), 0), Bytes(widest));
            QVERIFY(!safeDistance(lastOperands(builder), 1));
        }
    }

    void onlySomeOutputsShareBytes() {
        ModelBuilder sum = singleOperator(ADD, {{{4}}, {{3, 4}}});
        QVERIFY(!safeDistance(lastOperands(sum), 0));
        QCOMPARE(safeDistance(lastOperands(sum), 1), 0_B);
        ModelBuilder batch = singleOperator(MAX_POOL_2D, {{{2, 4, 4, 1}}});
        QVERIFY(!safeDistance(lastOperands(batch), 0));
        ModelBuilder dense = singleOperator(FULLY_CONNECTED, {{{1, 4}}, {{4, 4}}});
        QVERIFY(!safeDistance(lastOperands(dense), 0));
    }

    void aFrozenLayerDoesNotKeepItsInput() {
        ModelBuilder builder =
            singleOperator(FULLY_CONNECTED, {{{5, 3}}, counting({2, 3})}, {.activation = Activation::Relu});
        const OperatorRule& rule = *ruleFor(FULLY_CONNECTED);
        QVERIFY(rule.backwardNeeds(lastOperands(builder), {true, false}).inputs.empty());
        QCOMPARE(rule.backwardNeeds(lastOperands(builder), {true, true}).inputs, std::vector<std::size_t>{0});
        QVERIFY(rule.backwardNeeds(lastOperands(builder), {true, false}).output);
    }

    void countsMultiplyAdds() {
        const auto work = [](OpCode code, const std::vector<Given>& inputs) {
            ModelBuilder builder = singleOperator(code, inputs);
            return ruleFor(code)->multiplyAdds(lastOperands(builder));
        };
        QCOMPARE(work(CONV_2D, {{{1, 5, 5, 2}}, {{7, 3, 3, 2}}}), 25 * 7 * 18);
        QCOMPARE(work(DEPTHWISE_CONV_2D, {{{1, 5, 5, 2}}, {{1, 3, 3, 4}}}), 25 * 4 * 9);
        QCOMPARE(work(FULLY_CONNECTED, {{{5, 3}}, {{2, 3}}}), 30);
        QCOMPARE(work(BATCH_MATMUL, {{{2, 3, 5}}, {{5, 7}}}), 210);
    }

    void namesWhatIsMalformed() {
        const Given scaled{{2}, {}, Int8, {{0.5F}, {0}}};
        VERIFY_CONTAINS(refusalOf(ADD, {{{2}}, {{2}, {}, Int32}}),
                        "built.circle: operator 0 (ADD): input 0 is float32, but input 1 is int32");
        VERIFY_CONTAINS(refusalOf(ADD, {{{2}}}), "it has 1 input, but takes 2");
        VERIFY_CONTAINS(refusalOf(ADD, {{{2}}, {{3}}}), "[2] and [3] do not broadcast");
        VERIFY_CONTAINS(refusalOf(ADD, {scaled, scaled}, {}, Given{.type = Int8}),
                        "the output is int8, but has no quantisation scale");
        VERIFY_CONTAINS(refusalOf(LESS, {{{2}}, {{2}}}), "the output must be bool");
        VERIFY_CONTAINS(refusalOf(CONV_2D, {{{1, 4, 4, 3}}, {{2, 1, 1, 2}}}),
                        "does not suit an input of 3 channels");
        VERIFY_CONTAINS(refusalOf(MAX_POOL_2D, {{{1, 4, 4, 3}}}, {.strideWidth = 0}), "the stride is 0");
        VERIFY_CONTAINS(refusalOf(FULLY_CONNECTED, {{{1, 4}}, {{2, 4}}, {{3}}}),
                        "the bias must have 2 elements");
        VERIFY_CONTAINS(refusalOf(RESHAPE, {{{6}}, parameter({4, -1})}), "do not fill the shape [4, -1]");
        VERIFY_CONTAINS(refusalOf(TRANSPOSE, {{{2, 2}}, parameter({1, 1})}), "lists axis 1 twice");
        VERIFY_CONTAINS(refusalOf(SLICE, {{{4}}, parameter({3}), parameter({2})}), "leaves dimension 0");
        VERIFY_CONTAINS(refusalOf(TILE, {{{4}}, parameter({INT32_MAX})}), "would have a dimension of");
        VERIFY_CONTAINS(refusalOf(RANGE, {parameter({0}), parameter({3}), parameter({0})}), "steps of 0");
    }
};

const Suite<OperatorRulesTest> operatorRulesTest;

}  // namespace arenascope::testing

#include "operator_rules_test.moc"
