#include <cmath>

#include "tests/support/kernel_cases.h"

namespace arenascope::testing {

/// Operands that pass their rule, and must still give the right numbers quickly, or an error.
class OddOperandsTest : public QObject {
    Q_OBJECT

    using enum OpCode;
    using enum ElementType;

    const Quantization unit_{{1}, {0}};

    static QString refusalOf(OpCode code, const std::vector<Given>& inputs,
                             const OperatorOptions& options = {}, const std::optional<Given>& result = {}) {
        return errorOf([&] { resultOf(code, inputs, options, result); });
    }

private slots:
    void unusableQuantisationIsRefused() {
        const Given plain{{2}, {}, Int8, unit_};
        VERIFY_CONTAINS(refusalOf(ADD, {plain, {{2}, {1, 1}, Int8, {{1, 2}, {0, 0}}}}),
                        "int8 [2] that is quantised channel by channel");
        VERIFY_CONTAINS(refusalOf(ADD, {plain, {{2}, {}, Int8, {{1}, {300}}}}), "the zero point 300");
        VERIFY_CONTAINS(refusalOf(LESS, {plain, {{2}, {}, Int8, {{-1}, {0}}}}, {}, Given{.type = Bool}),
                        "the quantisation scale -1");
        VERIFY_CONTAINS(refusalOf(MAX_POOL_2D, {{{1, 1, 1, 1}, {}, Int8, {{NAN}, {0}}}}),
                        "the quantisation scale nan");
        VERIFY_CONTAINS(refusalOf(CONCATENATION, {plain, plain}, {}, Given{{}, {}, Int8, {{0}, {0}}}),
                        "the output has the quantisation scale 0");
    }

    void aJoinRescalesChannelsThatDifferAfterTheFirst() {
        VERIFY_VALUES(
            resultOf(CONCATENATION, {{{2}, {3, 3}, Int8, {{1, 2}, {0, 0}}}}, {}, Given{{}, {}, Int8, unit_}),
            {3, 6});
    }

    void uint8WeightsMayHaveAZeroPointForEachChannel() {
        const Given image{{1, 1, 1, 2}, {3, 5}, UInt8, unit_};
        const Given result{{}, {}, UInt8, unit_};
        const Quantization channels{{1, 2}, {100, 200}};
        VERIFY_VALUES(
            resultOf(CONV_2D, {image, {{2, 1, 1, 2}, {101, 102, 203, 199}, UInt8, channels}}, {}, result),
            {13, 8});
        VERIFY_VALUES(resultOf(CONV_2D, {image, {{2, 1, 1, 1}, {101, 203}, UInt8, channels}}, {}, result),
                      {3, 30});
        VERIFY_VALUES(
            resultOf(DEPTHWISE_CONV_2D, {image, {{1, 1, 1, 2}, {101, 203}, UInt8, channels}}, {}, result),
            {3, 30});
    }

    void quantisingToUint16Saturates() {
        VERIFY_VALUES(
            resultOf(QUANTIZE, {{{3}, {-1, 1, 100}, Int8, {{1000}, {0}}}}, {}, Given{{}, {}, UInt16, unit_}),
            {0, 1000, 65535});
    }

    void typesWithoutAKernelGiveNoNumber() {
        VERIFY_CONTAINS(refusalOf(LEAKY_RELU, {{{2}, {}, Int32, unit_}}, {.alpha = 0.5F}),
                        "no kernel for int32");
        VERIFY_CONTAINS(refusalOf(BITWISE_XOR, {{{2}}, {{2}}}), "no kernel for float32");
        VERIFY_CONTAINS(refusalOf(MAXIMUM, {{{1}, {1}, UInt64}, {{1}, {0x1p63}, UInt64}}),
                        "no kernel for uint64");
        VERIFY_CONTAINS(refusalOf(REDUCE_MAX, {{{2}, {1, 0x1p63}, UInt64}, parameter({0})}),
                        "no kernel for uint64");
        VERIFY_CONTAINS(refusalOf(PRELU, {{{2}, {}, Int8, unit_}, {{1}, {0.5}}}), "the slope must be");
        VERIFY_CONTAINS(refusalOf(SOFTMAX, {{{2}, {}, Int8, unit_}}, {.beta = -1}), "a beta of -1");
        VERIFY_CONTAINS(refusalOf(ARG_MAX, {{{2, 0}}, parameter({1})}, {}, Given{.type = Int32}),
                        "the axis is empty");
    }

    void recurrentWeightsNeedAScale() {
        VERIFY_CONTAINS(
            refusalOf(GRU, {{{1, 1, 1}}, {{3, 1}}, {{3}}, {{3, 1}, {1, 2, 3}, Int8}, {{3}}, {{1}}}),
            "input 3 is int8, but has no quantisation scale");
    }

    void tinyTensorsDoNotAskForHugeWork() {
        constexpr std::int32_t huge = INT32_MAX;
        VERIFY_CONTAINS(refusalOf(GRU, {{{huge, 1, 0}}, {{3, 0}}, {{3}}, {{3, 1}}, {{3}}, {{1}}}),
                        "an empty input");
        VERIFY_CONTAINS(refusalOf(CONV_2D, {{{1, 4, 4, 1}}, {{1, 3, 3, 1}}},
                                  {.dilationHeight = 9000, .dilationWidth = 9000}),
                        "a dilation of 9000 x 9000, which pads an image of 4 x 4");
        VERIFY_VALUES(resultOf(CONV_2D, {counting({1, 1, 2, 1}), counting({1, 3, 3, 1})},
                               {.dilationHeight = 100, .dilationWidth = 100}),
                      {0, 4});
        VERIFY_VALUES(resultOf(TRANSPOSE_CONV,
                               {parameter({1, 1, 3, 1}), {{1, 1, 2, 1}, {2, 3}}, {{1, 1, 3, 1}, {5, 6, 7}}},
                               {.strideWidth = huge}, Given{}),
                      {10, 15, 0});
    }

    void aBroadcastStackOfMatricesTakesNoRoomToPrepare() {
        ModelBuilder builder = singleOperator(BATCH_MATMUL, {{{1 << 20, 1, 1, 1}}, {{1, 1 << 18, 1, 1}}});
        const Operands operands = operandsOf(builder.graph(), builder.graph().operators.back());
        QVERIFY(kernelFor(BATCH_MATMUL)->prepareForward(operands).workspace < Bytes(1 << 25));
    }
};

const Suite<OddOperandsTest> oddOperandsTest;

}  // namespace arenascope::testing

#include "odd_operands_test.moc"
