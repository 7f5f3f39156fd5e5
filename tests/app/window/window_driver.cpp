#include "tests/app/window/window_driver.h"

#include "tests/support/program.h"

namespace arenascope::testing {

WindowDriver::WindowDriver() {
    document().assumeDevice({});  // An earlier test may have left one in the settings.
    QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    applyTheme(lightTheme());
    window.resize(1280, 720);
    window.show();
    window.activateWindow();
    require(QTest::qWaitForWindowActive(&window), "the window did not become active");
}

WindowDriver::WindowDriver(std::string_view sample, const PlanOptions& options) : WindowDriver() {
    open(sourcePath("sample_models") / sample, options);
}

void WindowDriver::open(const Path& file, const PlanOptions& options) {
    document().open(file, options);
    window.settle();
}

void WindowDriver::openContent(const std::string& name, std::string_view content,
                               const PlanOptions& options) {
    writeFile(scratchFile(name), content);
    open(scratchFile(name), options);
}

void WindowDriver::drop(const Path& file) {
    QMimeData dropped;
    dropped.setUrls({QUrl::fromLocalFile(QString::fromStdString(file.string()))});
    QDragEnterEvent enter({50, 50}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
    QDropEvent release({50, 50}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
    QCoreApplication::sendEvent(&window, &enter);
    QCoreApplication::sendEvent(&window, &release);
    window.settle();
}

void WindowDriver::press(Qt::Key key, Qt::KeyboardModifiers modifiers) {
    QTest::keyClick(window.focusWidget() != nullptr ? window.focusWidget() : &window, key, modifiers);
    window.settle();
}

void WindowDriver::type(const QString& text) {
    QTest::keyClicks(window.focusWidget(), text);
    window.settle();
}

void WindowDriver::clickButton(const QString& start) {
    for (QAbstractButton* button : window.findChildren<QAbstractButton*>()) {
        if (button->isVisible() &&
            (button->text().startsWith(start) || button->accessibleName().startsWith(start))) {
            QTest::mouseClick(button, Qt::LeftButton);
            window.settle();
            return;
        }
    }
    fail("no button says '{}'", start.toStdString());
}

void WindowDriver::clickTab(const QString& start) {
    for (QTabBar* bar : window.findChildren<QTabBar*>()) {
        for (int index = 0; index < bar->count(); ++index) {
            if (bar->isTabVisible(index) && bar->tabText(index).startsWith(start)) {
                QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(index).center());
                window.settle();
                return;
            }
        }
    }
    fail("no tab says '{}'", start.toStdString());
}

void WindowDriver::clickCell(TableView& table, int row, int column) {
    const QModelIndex cell = table.model()->index(row, column);
    table.scrollTo(cell);
    QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualRect(cell).center());
    window.settle();
}

void WindowDriver::choose(const QString& chooser, const QString& item) {
    auto& box = find<QComboBox>(chooser);
    const int wanted = box.findText(item);
    require(wanted >= 0 && box.isVisible(), "'{}' does not offer '{}'", chooser.toStdString(),
            item.toStdString());
    box.showPopup();
    box.view()->setCurrentIndex(box.model()->index(wanted, 0));
    QTest::keyClick(box.view(), Qt::Key_Return);
    window.activateWindow();
    window.settle();
}

void WindowDriver::enterBudget(const QString& text) {
    auto& box = find<QComboBox>("Budget");
    box.setFocus();
    box.lineEdit()->selectAll();
    type(text);
    press(Qt::Key_Return);
}

QPoint WindowDriver::pointOf(BufferId buffer) {
    return timeline()
        .scaleOf(document().scene()->trackOf(buffer))
        .rectOf(document().scene()->regionOf(buffer).value())
        .center()
        .toPoint();
}

void WindowDriver::clickBuffer(BufferId buffer) {
    QTest::mouseClick(&timeline(), Qt::LeftButton, {}, pointOf(buffer));
    window.settle();
}

void WindowDriver::drag(QPoint from, QPoint to, Qt::KeyboardModifiers modifiers) {
    QTest::mousePress(&timeline(), Qt::LeftButton, modifiers, from);
    QTest::mouseMove(&timeline(), (from + to) / 2);
    QTest::mouseMove(&timeline(), to);
    QTest::mouseRelease(&timeline(), Qt::LeftButton, modifiers, to);
    window.settle();
}

void WindowDriver::wheel(QWidget& view, QPoint at, int notches) {
    QWheelEvent event(at, view.mapToGlobal(at), {}, {0, 120 * notches}, Qt::NoButton, {}, Qt::NoScrollPhase,
                      false);
    QCoreApplication::sendEvent(&view, &event);
    window.settle();
}

void WindowDriver::withFileAnswer(const Path& file, const std::function<void()>& act) {
    withFileAnswers({file}, act);
}

void WindowDriver::withFileAnswers(const std::vector<Path>& files, const std::function<void()>& act) {
    auto file = files.begin();
    QTimer user;
    QObject::connect(&user, &QTimer::timeout, [&] {
        if (auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
            dialog != nullptr && file != files.end()) {
            dialog->setOption(QFileDialog::DontConfirmOverwrite);
            auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
            name->setText(QString::fromStdString((file++)->string()));
            QTest::keyClick(name, Qt::Key_Return);
        }
    });
    user.start(10);
    act();
    window.activateWindow();
    window.settle();
}

void WindowDriver::withAnswer(QMessageBox::StandardButton button, const std::function<void()>& act) {
    bool asked = false;
    QTimer user;
    QObject::connect(&user, &QTimer::timeout, [&] {
        if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
            asked = true;
            box->button(button)->click();
        }
    });
    user.start(10);
    act();
    window.activateWindow();
    window.settle();
    QVERIFY(asked);
}

QString WindowDriver::shownText() const {
    QStringList texts;
    for (const QLabel* label : window.findChildren<QLabel*>()) {
        if (label->isVisible()) {
            texts << label->text();
        }
    }
    return texts.join('\n');
}

}  // namespace arenascope::testing
