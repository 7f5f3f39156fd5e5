#include <QAbstractItemModelTester>

#include "app/document/settings.h"
#include "app/views/timeline/memory_map.h"
#include "tests/app/window/window_driver.h"

namespace arenascope::testing {

class WorkbenchTest : public QObject {
    Q_OBJECT

    static BufferId outputOfStep(WindowDriver& user, int step) {
        return user.plan().schedule.steps[StepIndex(step)].bufferAt(Port::Output);
    }

private slots:
    void zoomsAboutThePointerPansAndFits() {
        WindowDriver user("residual.circle");
        TimelineView& view = user.timeline();
        const auto* minimap = view.findChild<QWidget*>();
        const QPoint at = view.scale().area().center().toPoint() + QPoint(60, 20);
        const PlotScale before = view.scale();
        user.wheel(view, at, 3);
        QVERIFY(view.scale().stepWidth() > 1.9 * before.stepWidth());
        QCOMPARE(view.scale().timeAt(at.x()), before.timeAt(at.x()));
        QCOMPARE(view.scale().addressAt(at.y()), before.addressAt(at.y()));
        QVERIFY(minimap->isVisible());

        user.drag(at, at + QPoint(40, 0));
        QCOMPARE(view.scale().timeAt(at.x() + 40), before.timeAt(at.x()));
        const Region panned = view.viewport();
        user.press(Qt::Key_D);
        QVERIFY(view.viewport().time.begin > panned.time.begin);
        user.press(Qt::Key_W);
        QVERIFY(view.viewport().time.length() < panned.time.length());

        user.find<TableView>("Buffers").setFocus();
        user.press(Qt::Key_F);
        QVERIFY(view.viewport() == view.bounds());
        QVERIFY(!minimap->isVisible());
    }

    void linksTwoTimelinesToOneScale() {
        WindowDriver user("residual.circle", {.runtime = {.planner = Planner::Bump}});
        Selection selection;
        TimelineView other(selection);
        other.setScene(user.document().scene());
        user.choose("Planner", "optimal");
        other.linkTo(user.timeline());
        QVERIFY(user.timeline().viewport() == other.bounds());
        user.wheel(user.timeline(), user.timeline().rect().center(), 2);
        QVERIFY(other.viewport() == user.timeline().viewport() && other.viewport() != other.bounds());
    }

    void sharesOneSelectionBetweenViews() {
        WindowDriver user("residual.circle");
        auto& table = user.find<TableView>("Buffers");
        user.clickBuffer(outputOfStep(user, 1));
        QCOMPARE(user.selection().buffer(), outputOfStep(user, 1));
        QCOMPARE(table.table().itemAt(table.currentIndex().row()), outputOfStep(user, 1).value);
        user.clickCell(table, 3);
        QCOMPARE(user.selection().buffer().value, table.table().itemAt(3));

        user.clickTab("Lifetimes");
        auto& lifetimes = user.find<PlanView>("Lifetimes");
        QTest::mouseClick(&lifetimes, Qt::LeftButton, {}, QPoint(40, qRound(lifetimes.scale().yOf(-0.5))));
        QCOMPARE(user.plan().schedule.buffers[user.selection().buffer()].role, Role::Input);

        user.clickTab("Memory");
        auto& map = user.find<MemoryMap>("Memory map");
        QTest::mouseClick(&map, Qt::LeftButton, {}, QPoint(100, 66));
        QCOMPARE(user.plan().offsets[user.selection().buffer()], 0_B);
        QVERIFY(user.plan().schedule.buffers[user.selection().buffer()].aliveAt(user.plan().peakStep));
    }

    void selectsAndMovesByKeyboard() {
        WindowDriver user("residual.circle");
        user.press(Qt::Key_Up);
        const BufferId lowest = user.selection().buffer();
        user.press(Qt::Key_Up);
        const BufferId above = user.selection().buffer();
        const Bytes before = user.plan().offsets[above];
        QVERIFY(before > user.plan().offsets[lowest]);
        user.press(Qt::Key_Down, Qt::AltModifier);
        QVERIFY(user.plan().offsets[above] < before);
        user.press(Qt::Key_Escape);
        QVERIFY(!user.selection().buffer().valid());
    }

    void findsABufferAndCopiesIt() {
        WindowDriver user("residual.circle");
        const QString key = QString::fromStdString(user.plan().schedule.buffers[outputOfStep(user, 3)].key);
        user.press(Qt::Key_F, Qt::ControlModifier);
        user.type(key);
        user.press(Qt::Key_Return);
        QCOMPARE(user.selection().buffer(), outputOfStep(user, 3));
        user.timeline().setFocus();
        user.press(Qt::Key_C, Qt::ControlModifier);
        VERIFY_CONTAINS(QGuiApplication::clipboard()->text(), "in step 3");
        user.press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(QGuiApplication::clipboard()->image().width(), user.timeline().width());
        QVERIFY(QGuiApplication::clipboard()->image().height() > user.timeline().height());
    }

    void saysWhyATableIsEmpty() {
        WindowDriver user("chain.circle");
        VERIFY_CONTAINS(user.find<TableView>("Values as numbers").table().whyEmpty(), "Run to a step");
        user.press(Qt::Key_F, Qt::ControlModifier);
        user.type("absent");
        VERIFY_CONTAINS(user.find<TableView>("Buffers").table().whyEmpty(), "filter");
    }

    void keepsItsTablesSoundUnderChange() {
        WindowDriver user("shapes.circle");
        const QList<TableView*> tables = user.window.findChildren<TableView*>();
        for (TableView* table : tables) {
            new QAbstractItemModelTester(table->model(), table);
        }
        user.press(Qt::Key_Right);
        user.choose("Mode", "training");
        for (TableView* table : tables) {
            table->sortByColumn(1, Qt::DescendingOrder);
            table->table().setFilter("2");
        }
        const TableModel& buffers = user.find<TableView>("Buffers").table();
        const auto alive = std::ranges::count_if(
            user.plan().schedule.buffers, [](const Buffer& buffer) { return buffer.aliveAt(StepIndex(2)); });
        QCOMPARE(buffers.rowCount(), alive);
        user.press(Qt::Key_W, Qt::ControlModifier);
        QCOMPARE(buffers.rowCount(), 0);
    }

    void showsALongFindingWhole() {
        WindowDriver user("chain.circle");
        user.clickTab("Findings");
        auto& table = user.find<TableView>("Findings");
        const auto words = [](int count) { return QString("word ").repeated(count).trimmed(); };
        table.setContent({60, {{"Text", 100, words}}});
        for (const int width : {1280, 1000}) {
            user.window.resize(width, 720);
            user.window.settle();
            const QRect room(0, 0, table.columnWidth(0) - 20, 0);
            for (int row = 0; row < 60; ++row) {
                QVERIFY(table.rowHeight(row) >
                        table.fontMetrics().boundingRect(room, Qt::TextWordWrap, words(row)).height());
            }
        }
    }

    void numbersOnlyTheTabsThatShow() {
        WindowDriver user("chain.circle");
        const auto& tabs = user.find<QTabWidget>("Views");
        QVERIFY(!tabs.isTabVisible(6));
        user.press(Qt::Key_7, Qt::ControlModifier);
        QCOMPARE(tabs.tabText(tabs.currentIndex()), "Firmware");
    }

    void theInspectorFollowsAChangeOfTheme() {
        WindowDriver user("chain.circle");
        user.press(Qt::Key_Up);
        user.press(Qt::Key_D, Qt::ControlModifier);
        const QString facts = user.find<QLabel>("Operator").text();
        Settings().clear();
        applyTheme(lightTheme());
        VERIFY_CONTAINS(facts, darkTheme().muted.name());
    }

    void changesThemeAndScaleAndRemembersThem() {
        WindowDriver user("chain.circle");
        const auto pageLightness = [&] {
            return user.timeline().grab().toImage().pixelColor(2, 2).lightness();
        };
        const int rowHeight = user.find<TableView>("Buffers").rowHeight(0);
        QVERIFY(pageLightness() > 240);
        user.press(Qt::Key_D, Qt::ControlModifier);
        QVERIFY(pageLightness() < 40);
        user.press(Qt::Key_Plus, Qt::ControlModifier);
        QVERIFY(user.find<TableView>("Buffers").rowHeight(0) > rowHeight);
        QVERIFY(Settings().theme().dark && Settings().theme().scale > 1);
        Settings().clear();
    }

    void fitsASmallScreenAndNamesItsControls() {
        WindowDriver user("shapes.circle", {.training = {.mode = Mode::Training}, .budget = {.ram = 1024_B}});
        QCOMPARE(user.window.size(), QSize(1280, 720));
        for (const QWidget* widget : user.window.findChildren<QWidget*>()) {
            const auto* button = qobject_cast<const QAbstractButton*>(widget);
            const bool isControl =
                button != nullptr || widget->inherits("QComboBox") || widget->inherits("QTableView");
            if (isControl && widget->isVisible()) {
                QVERIFY2(
                    !widget->accessibleName().isEmpty() || (button != nullptr && !button->text().isEmpty()),
                    widget->metaObject()->className());
                QVERIFY2(widget->width() >= widget->minimumSizeHint().width(),
                         qPrintable(widget->accessibleName()));
            }
        }
    }
};

const Suite<WorkbenchTest> workbenchTest;

}  // namespace arenascope::testing

#include "workbench_test.moc"
