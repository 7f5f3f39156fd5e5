#include "tests/support/kernel_cases.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class ReductionsTest : public QObject {
    Q_OBJECT

    using enum OpCode;
    using enum ElementType;

private slots:
    void reducesAnySetOfAxes() {
        VERIFY_VALUES(resultOf(MEAN, {counting({2, 3, 2}), parameter({0, -1, 2})}), {3.5, 5.5, 7.5});
        VERIFY_VALUES(resultOf(REDUCE_MIN, {{{2, 2}, {4, -1, -3, 8}, Int64}, parameter({0})}), {-3, -1});
        const Given flags{{3, 2}, {0, 0, 0, 1, 1, 1}, Bool};
        VERIFY_VALUES(resultOf(REDUCE_ANY, {flags, parameter({1})}), {0, 1, 1});
        VERIFY_VALUES(resultOf(REDUCE_ALL, {flags, parameter({1})}), {0, 0, 1});
    }

    void averagesQuantisedValues() {
        for (const ElementType type : {Int8, UInt8, Int16}) {
            const Given values{{2, 3}, {14, 16, 24, 1, 2, 0}, type, {{0.5F}, {10}}};
            const Given result{{}, {}, type, {{0.25F}, {60}}};
            VERIFY_VALUES(resultOf(MEAN, {values, parameter({1})}, {}, result), {76, 42});
            VERIFY_VALUES(resultOf(SUM, {values, parameter({0})}, {}, result), {50, 56, 68});
        }
    }

    void scansLines() {
        const Given values{{2, 3}, {1, 5, 5, 7, 2, 3}};
        VERIFY_VALUES(resultOf(ARG_MAX, {values, parameter({1})}, {}, parameter({})), {1, 0});
        VERIFY_VALUES(resultOf(CUMSUM, {values, parameter({0})}), {1, 5, 5, 8, 7, 8});
        VERIFY_VALUES(resultOf(CUMSUM, {values, parameter({1})}, {.exclusive = true, .reverse = true}),
                      {10, 5, 0, 5, 3, 0});
    }

    void keepsEqualTopValuesInOrder() {
        ModelBuilder builder;
        builder.add({TOPK_V2,
                     {builder.floats({4}, {1, 5, 7, 5}), builder.integers({}, {3})},
                     {builder.tensor({3}), builder.tensor({3}, Int32)}});
        KernelHarness harness(builder);
        VERIFY_VALUES(harness.forward(0), {7, 5, 5});
        VERIFY_VALUES(harness.forward(1), {2, 1, 3});
    }

    void normalises() {
        const Given gains{{2}, {1, 10}};
        const Given offsets{{2}, {0, 1}};
        VERIFY_CLOSE(resultOf(L2_NORMALIZATION, {{{2, 2}, {3, -4, 0, 0}}}), 1e-6, {0.6, -0.8, 0, 0});
        VERIFY_CLOSE(resultOf(RMS_NORM, {{{1, 2}, {1, 3}}, gains}, {.epsilon = 11}), 1e-6, {0.25, 7.5});
        // Channel 0 holds 1 and 7, channel 1 holds 2 and -4: with epsilon, both have a spread of 4.
        VERIFY_CLOSE(resultOf(INSTANCE_NORM, {{{1, 2, 1, 2}, {1, 2, 7, -4}}, gains, offsets}, {.epsilon = 7}),
                     1e-6, {-0.75, 8.5, 0.75, -6.5});
        VERIFY_CLOSE(resultOf(INSTANCE_NORM, {{{1, 2, 2}, {1, 7, 2, -4}}, gains, offsets}, {.epsilon = 7}),
                     1e-6, {-0.75, 0.75, 8.5, -6.5});
    }
};

const Suite<ReductionsTest> reductionsTest;

}  // namespace arenascope::testing

#include "reductions_test.moc"
