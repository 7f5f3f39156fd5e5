#include "app/frame/main_window.h"

#include <QtWidgets>

#include "app/document/settings.h"
#include "app/document/wording.h"
#include "app/frame/file_dialogs.h"
#include "app/frame/status_bar.h"
#include "app/widgets/widgets.h"
#include "core/base/error.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/runtimes/runtime_rules.h"

namespace arenascope {

MainWindow::MainWindow()
    : status_(new StatusBar(document_)), pages_(new QStackedWidget), workspace_(new Workspace) {
    constexpr std::array titles{"&File", "&Edit", "&View", "&Plan", "&Run", "&Learn", "&Help"};
    for (std::size_t index = 0; index < titles.size(); ++index) {
        menus_[static_cast<Menu>(index)] = menuBar()->addMenu(titles[index]);
    }
    pages_->addWidget(workspace_);
    setCentralWidget(holderOf(columnOf({makeBanner(), pages_}, 0)));
    setStatusBar(status_);
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    setWindowTitle("arenascope");
    watch(document_.planning());
    watch(document_.runner().job());
    connect(&document_, &Document::planChanged, this, &MainWindow::showDocument);
    connect(&document_.runner(), &Runner::stopped, this, &MainWindow::showMessage);
}

// The widgets refer to the document, so they must go first.
MainWindow::~MainWindow() {
    document_.disconnect();
    while (auto* child = findChild<QWidget*>(QString(), Qt::FindDirectChildrenOnly)) {
        delete child;
    }
}

QWidget* MainWindow::makeBanner() {
    bannerText_ = paragraph({}, "bad");
    bannerText_->setAccessibleName("Error");
    QHBoxLayout* row = rowOf({bannerText_, makeButton("Dismiss", "link", [this] { showError({}); })});
    row->setStretch(0, 1);
    row->setContentsMargins(24, 9, 16, 9);
    banner_ = holderOf(row);
    setLook(banner_, "banner");
    banner_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    banner_->hide();
    return banner_;
}

void MainWindow::setWelcomePage(QWidget* page) {
    pages_->addWidget(page);
    showDocument();
}

void MainWindow::showDocument() {
    showError({});
    pages_->setCurrentIndex(document_.plan() ? 0 : 1);
    setWindowTitle(document_.plan() ? qText(document_.path().filename().string()) + " – arenascope"
                                    : "arenascope");
}

bool MainWindow::has(Needs needs) const {
    switch (needs) {
        case Needs::Plan: return document_.plan() != nullptr;
        case Needs::Model: return document_.model() != nullptr;
        case Needs::Training:
            return document_.model() && document_.plan()->schedule.options.training.mode == Mode::Training;
        case Needs::Decoder: return document_.model() && !has(Needs::Training) && document_.scene()->hasCache;
        case Needs::OfflinePlan:
            return document_.model() && traitsOf(document_.plan()->schedule.options).readsOfflinePlan;
        case Needs::DeviceLog:
            return document_.model() && rulesOf(document_.plan()->schedule.options).compareLog != nullptr;
        default: return true;
    }
}

void MainWindow::addPage(QTabWidget& pages, const QString& title, QWidget* page, Needs needs) {
    pages.addTab(page, title);
    connect(&document_, &Document::planChanged, page, [this, &pages, page, needs] {
        const bool wanted = has(needs) || !document_.plan();
        if (!wanted && pages.currentWidget() == page) {
            pages.setCurrentIndex(0);
        }
        pages.setTabVisible(pages.indexOf(page), wanted);
    });
}

void MainWindow::addTab(const QString& title, QWidget* view, Needs needs) {
    addPage(workspace_->tabs(), title, view, needs);
    QAction* action = addMenuAction(
        Menu::View, title, {}, [this, view] { workspace_->reveal(view); }, needs);
    // Some tabs are hidden for some plans, and a user counts only those that show.
    const auto number = [this, view, action] {
        const QTabWidget& tabs = workspace_->tabs();
        int position = 0;
        for (int index = 0; index <= tabs.indexOf(view); ++index) {
            position += tabs.isTabVisible(index) ? 1 : 0;
        }
        action->setShortcut(tabs.isTabVisible(tabs.indexOf(view))
                                ? QKeySequence(QString("Ctrl+%1").arg(position))
                                : QKeySequence());
    };
    number();
    connect(&document_, &Document::planChanged, action, number);
}

void MainWindow::addTable(const QString& title, QWidget* table, Needs needs) {
    addPage(workspace_->tables(), title, table, needs);
}

QAction* MainWindow::addMenuAction(Menu menu, const QString& text, const QKeySequence& shortcut,
                                   const std::function<void()>& act, Needs needs) {
    QAction* action = menus_.at(menu)->addAction(text, shortcut, this, [this, act] { attempt(act); });
    if (!shortcut.isEmpty() &&
        !shortcut[0].keyboardModifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier)) {
        action->setShortcutContext(Qt::WidgetShortcut);
        plainKeyActions_ << action;
    }
    action->setEnabled(has(needs));
    connect(&document_, &Document::planChanged, action,
            [this, action, needs] { action->setEnabled(has(needs)); });
    return action;
}

void MainWindow::keyPressEvent(QKeyEvent* event) {
    if (QObject* view = currentTab(); document_.plan() && view != focusWidget()) {
        event->accept();
        view->event(event);
        if (event->isAccepted()) {
            return;
        }
    }
    const QKeySequence pressed(
        QKeyCombination(event->modifiers() & ~Qt::KeypadModifier, Qt::Key(event->key())));
    for (QAction* action : std::as_const(plainKeyActions_)) {
        if (action->shortcut() == pressed) {
            action->trigger();
        }
    }
}

void MainWindow::popUpContextMenu(QPoint global) {
    QMenu::exec(contextActions_, global, nullptr, this);
}

void MainWindow::watchProgress(Job& job) {
    status_->watch(job);
}

void MainWindow::watch(Job& job) {
    watchProgress(job);
    connect(&job, &Job::failed, this, &MainWindow::showError);
}

void MainWindow::settle(int milliseconds) {
    const QDeadlineTimer deadline(milliseconds);
    QTimer alarm;
    alarm.start(20);
    QCoreApplication::processEvents();
    while (status_->busyJob() != nullptr && !deadline.hasExpired()) {
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
    // A change of layout climbs one level of widgets with each round of events.
    constexpr int layoutDepth = 8;
    for (int round = 0; round < layoutDepth; ++round) {
        QCoreApplication::processEvents();
    }
}

void MainWindow::showError(const QString& message) {
    error_ = message;
    bannerText_->setText(message);
    banner_->setVisible(!message.isEmpty());
}

QString MainWindow::error() const {
    return error_;
}

void MainWindow::showMessage(const QString& message) {
    status_->say(message);
}

void MainWindow::attempt(const std::function<void()>& act) {
    try {
        act();
    } catch (const std::exception& error) {
        showError(adviceText(sentenceOf(error)));
    }
}

void MainWindow::saveLayout() const {
    Settings settings;
    settings.setValue("geometry", saveGeometry());
    // A workspace that was never shown has no sizes worth keeping.
    if (document_.plan()) {
        workspace_->saveSizes(settings);
    }
}

void MainWindow::restoreLayout() {
    const Settings settings;
    if (!restoreGeometry(settings.value("geometry").toByteArray())) {
        resize(QSize(1600, 960).boundedTo(screen()->availableSize()));
    }
    workspace_->restoreSizes(settings);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (const QList<QUrl> urls = event->mimeData()->urls(); !urls.isEmpty() && urls.front().isLocalFile()) {
        event->acceptProposedAction();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    const Path file = event->mimeData()->urls().front().toLocalFile().toStdString();
    event->acceptProposedAction();
    const bool isLog = extensionOf(file) == ".log" || extensionOf(file) == ".txt" ||
                       file.filename().string().ends_with(".chrome.json");
    if (document_.model() && isLog) {
        emit logDropped(file);
    } else {
        openInWindow(*this, file);
    }
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(mayLeaveFile(*this));
}

}  // namespace arenascope
