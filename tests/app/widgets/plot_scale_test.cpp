#include "app/widgets/plot_scale.h"

#include "tests/support/test_main.h"

namespace arenascope::testing {

class PlotScaleTest : public QObject {
    Q_OBJECT

private slots:
    void runsTimeRightAndAddressesUp() {
        const PlotScale scale({{10, 20}, {1000, 3000}}, {50, 20, 400, 100});
        QCOMPARE(scale.rectOf({{12, 15}, {1000, 1500}}), QRectF(130, 95, 120, 25));
        QCOMPARE(scale.timeAt(130), 12.0);
        QCOMPARE(scale.addressAt(20), 3000.0);
    }

    void cutsOffWhatLiesFarOutside() {
        const PlotScale scale({{0, 2}, {0, 16}}, {0, 0, 100, 100});
        QVERIFY(QRectF(-10, -10, 120, 120).contains(scale.rectOf({{-1e6, 1e6}, {0, 1e12}})));
    }

    void zoomsAboutAnAnchorUpToALimit() {
        QVERIFY((Interval{0, 100}.zoomed(4, 20, 1) == Interval{15, 40}));
        QCOMPARE((Interval{0, 100}.zoomed(1000, 20, 10).length()), 10.0);
    }

    void staysInsideItsBounds() {
        QVERIFY((Interval{-5, 5}.keptIn({0, 100}) == Interval{0, 10}));
        QVERIFY((Interval{95, 105}.keptIn({0, 100}) == Interval{90, 100}));
        QVERIFY((Interval{-50, 500}.keptIn({0, 100}) == Interval{0, 100}));
    }

    void movesOnlyToShowWhatIsHidden() {
        QVERIFY((Interval{0, 10}.showing({2, 3}) == Interval{0, 10}));
        QVERIFY((Interval{0, 10}.showing({20, 22}) == Interval{16, 26}));
    }

    void picksRoundTicks() {
        QCOMPARE(decimalTick(0.3), 1);
        QCOMPARE(decimalTick(21), 50);
        QCOMPARE(binaryTick(1025), 2048);
    }
};

const Suite<PlotScaleTest> plotScaleTest;

}  // namespace arenascope::testing

#include "plot_scale_test.moc"
