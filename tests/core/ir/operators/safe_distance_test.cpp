#include "core/ir/operator_rules.h"
#include "tests/support/kernel_cases.h"

namespace arenascope::testing {

class SafeDistanceTest : public QObject {
    Q_OBJECT

    static bool survivesAt(KernelHarness& harness, Bytes distance) {
        return harness.forwardOver(0, distance) == harness.forward();
    }

private slots:
    void aPadGrowsIntoItsInputFromTheDistanceAndNoCloser() {
        std::mt19937 random(5);
        for (int round = 0; round < 60; ++round) {
            Values amounts(6);
            std::ranges::generate(amounts, [&] { return random() % 3; });
            const Given input{{3, 4, round % 2 == 0 ? 1 : 3}};
            KernelHarness harness(
                singleOperator(OpCode::PAD, {input, {{3, 2}, amounts, ElementType::Int32}}));
            const Bytes distance = safeDistance(harness.operands(), 0).value();
            QVERIFY(survivesAt(harness, distance));
            // The last row is moved whole, so the padding in front of it must reach it first.
            QVERIFY(distance < 4_B || amounts[4] == 0 || !survivesAt(harness, distance - 4_B));
        }
    }

    void aSliceMayLieOnItsInputUnlessItStepsBackwards() {
        KernelHarness slice(singleOperator(OpCode::SLICE, {{{5, 6}}, parameter({1, 2}), parameter({4, 3})}));
        QCOMPARE(safeDistance(slice.operands(), 0), 0_B);
        QVERIFY(survivesAt(slice, 0_B));

        KernelHarness forwards(
            singleOperator(OpCode::STRIDED_SLICE, {{{9}}, parameter({1}), parameter({9}), parameter({2})}));
        QCOMPARE(safeDistance(forwards.operands(), 0), 0_B);
        QVERIFY(survivesAt(forwards, 0_B));

        KernelHarness backwards(
            singleOperator(OpCode::STRIDED_SLICE, {{{9}}, parameter({8}), parameter({0}), parameter({-1})}));
        QVERIFY(!safeDistance(backwards.operands(), 0));
        QVERIFY(!survivesAt(backwards, 0_B));
    }

    void aConversionLeadsByWhatItsOutputGains() {
        const Given floats{{100}};
        const Given bytes{{100}, {}, ElementType::Int8, {{0.01F}, {3}}};
        KernelHarness narrowing(singleOperator(OpCode::QUANTIZE, {floats}, {}, bytes));
        QCOMPARE(safeDistance(narrowing.operands(), 0), 0_B);
        QVERIFY(survivesAt(narrowing, 0_B));

        KernelHarness widening(singleOperator(OpCode::DEQUANTIZE, {bytes}, {}, floats));
        QCOMPARE(safeDistance(widening.operands(), 0), 300_B);
        QVERIFY(survivesAt(widening, 300_B));
        QVERIFY(!survivesAt(widening, 280_B));
    }
};

const Suite<SafeDistanceTest> safeDistanceTest;

}  // namespace arenascope::testing

#include "safe_distance_test.moc"
