#include "app/views/charts/trade_off_chart.h"
#include "tests/app/window/window_driver.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class RecomputePaneTest : public QObject {
    Q_OBJECT

private slots:
    void aPickedPointBecomesThePlan() {
        WindowDriver user("residual.circle", {.shapes = {.batch = 4},
                                              .runtime = {.name = Runtime::Compiled},
                                              .training = {.mode = Mode::Training}});
        const Bytes before = user.plan().requiredBytes;
        user.clickTab("Recompute");
        VERIFY_CONTAINS(user.shownText(), "Nothing is recomputed");
        auto& chart = user.find<TradeOffChart>("RAM against recomputation");
        QTest::keyClick(&chart, Qt::Key_Right);
        const QString offer = user.shownText();
        user.clickButton("Use this plan");
        QVERIFY(user.plan().requiredBytes < before);
        VERIFY_CONTAINS(offer, QString::fromStdString(groupedDigits(user.plan().requiredBytes.value)));
        QCOMPARE(chart.picked(), 1);
    }

    void aRuntimeThatCannotRecomputeNamesThoseThatCan() {
        WindowDriver user("residual.circle", {.training = {.mode = Mode::Training}});
        user.clickTab("Recompute");
        VERIFY_CONTAINS(user.shownText(), "compiled or ideal");
    }
};

const Suite<RecomputePaneTest> recomputePaneTest;

}  // namespace arenascope::testing

#include "recompute_pane_test.moc"
