#include "app/window/main_window.h"

#include <QtWidgets>

#include "app/views/theme.h"
#include "app/views/widgets.h"
#include "app/views/wording.h"
#include "app/window/settings.h"
#include "app/window/status_bar.h"

namespace arenascope {
namespace {

constexpr int tablesHeight = 165;
constexpr int sideWidth = 360;

/// Leaves Left and Right to the window, which steps with them.
class SideColumn : public QScrollArea {
protected:
    void keyPressEvent(QKeyEvent* event) override {
        if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right) {
            event->ignore();
        } else {
            QScrollArea::keyPressEvent(event);
        }
    }
};

void unfold(QSplitter* splitter, int size) {
    if (const QList<int> sizes = splitter->sizes(); sizes.back() == 0) {
        splitter->setSizes({sizes.front() - size, size});
    }
}

void foldOrUnfold(QSplitter* splitter, int size) {
    if (splitter->sizes().back() == 0) {
        unfold(splitter, size);
    } else {
        splitter->setSizes({1, 0});
    }
}

QSplitter* splitterOf(Qt::Orientation orientation, QWidget* growing, QWidget* steady, int steadySize) {
    auto* splitter = new QSplitter(orientation);
    splitter->setHandleWidth(1);
    splitter->addWidget(growing);
    splitter->addWidget(steady);
    splitter->setStretchFactor(0, 1);
    splitter->setCollapsible(0, false);
    splitter->setSizes({400, steadySize});
    return splitter;
}

}  // namespace

MainWindow::MainWindow()
    : status_(new StatusBar(document_)),
      pages_(new QStackedWidget),
      tabs_(new QTabWidget),
      tables_(new QTabWidget) {
    constexpr std::array titles{"&File", "&Edit", "&View", "&Plan", "&Run", "&Learn", "&Help"};
    for (std::size_t index = 0; index < titles.size(); ++index) {
        menus_[static_cast<Menu>(index)] = menuBar()->addMenu(titles[index]);
    }
    pages_->addWidget(makeWorkspace());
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

QWidget* MainWindow::makeWorkspace() {
    tabs_->setAccessibleName("Views");
    tables_->setAccessibleName("Tables");
    for (QTabWidget* pages : {tabs_, tables_}) {
        pages->tabBar()->setFocusPolicy(Qt::TabFocus);
        pages->setUsesScrollButtons(false);
    }
    rows_ = splitterOf(Qt::Vertical, tabs_, tables_, tablesHeight);
    mainColumn_ = columnOf({rows_}, 0);
    mainColumn_->setStretch(0, 1);
    panels_ = holderOf(columnOf({}, 0));
    sideColumn_ = columnOf({panels_, nullptr}, 0);
    sideColumn_->setContentsMargins(21, 0, 21, 0);
    side_ = new SideColumn;
    side_->setAccessibleName("Inspector");
    side_->setWidgetResizable(true);
    side_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    side_->setWidget(holderOf(sideColumn_));
    side_->setMinimumWidth(300);
    columns_ = splitterOf(Qt::Horizontal, holderOf(mainColumn_), side_, sideWidth);
    return columns_;
}

void MainWindow::setHeader(QWidget* header) {
    header_ = header;
    mainColumn_->insertWidget(0, header);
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
            return document_.model() && document_.plan()->schedule.options.mode == Mode::Training;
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
    addPage(*tabs_, title, view, needs);
    addMenuAction(
        Menu::View, title, QKeySequence(QString("Ctrl+%1").arg(tabs_->count())),
        [this, view] { reveal(view); }, needs);
}

void MainWindow::addTable(const QString& title, QWidget* table, Needs needs) {
    addPage(*tables_, title, table, needs);
}

void MainWindow::addPanel(QWidget* panel) {
    panels_->layout()->addWidget(panel);
}

void MainWindow::addGuide(QWidget* guide) {
    sideColumn_->insertWidget(0, guide);
}

void MainWindow::conceal(Concealed what) {
    header_->setVisible(what == Concealed::Nothing);
    panels_->setVisible(what == Concealed::Nothing);
    tables_->setVisible(what != Concealed::FiguresAndTables);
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

QWidget* MainWindow::currentTab() const {
    return tabs_->currentWidget();
}

void MainWindow::toggleTables() {
    foldOrUnfold(rows_, tablesHeight);
}

void MainWindow::toggleSide() {
    foldOrUnfold(columns_, sideWidth);
}

void MainWindow::reveal(QWidget* widget) {
    if (tabs_->indexOf(widget) >= 0) {
        tabs_->setCurrentWidget(widget);
    } else if (tables_->indexOf(widget) >= 0) {
        tables_->show();
        unfold(rows_, tablesHeight);
        tables_->setCurrentWidget(widget);
    } else {
        unfold(columns_, sideWidth);
        side_->verticalScrollBar()->setValue(widget->mapTo(side_->widget(), QPoint()).y());
    }
    widget->setFocus();
}

void MainWindow::revealView(const std::string& name) {
    QStringList titles;
    for (QTabWidget* pages : {tabs_, tables_}) {
        for (int index = 0; index < pages->count(); ++index) {
            const QString title = pages->tabText(index).section(' ', 0, 0).toLower();
            if (!pages->isTabVisible(index)) {
                continue;
            }
            if (title == qText(name).toLower()) {
                reveal(pages->widget(index));
                return;
            }
            titles << title;
        }
    }
    fail("this plan has no view '{}'; choose from {}", name, titles.join(", ").toStdString());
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
    bannerText_->setText(message);
    banner_->setVisible(!message.isEmpty());
}

QString MainWindow::error() const {
    return bannerText_->text();
}

void MainWindow::showMessage(const QString& message) {
    status_->say(message);
}

void MainWindow::attempt(const std::function<void()>& act) {
    try {
        act();
    } catch (const std::exception& error) {
        showError(qText(error.what()));
    }
}

void MainWindow::saveLayout() const {
    Settings settings;
    settings.setValue("geometry", saveGeometry());
    // A workspace that was never shown has no sizes worth keeping.
    if (document_.plan()) {
        settings.setValue("columns", columns_->saveState());
        settings.setValue("rows", rows_->saveState());
    }
}

void MainWindow::restoreLayout() {
    const Settings settings;
    if (!restoreGeometry(settings.value("geometry").toByteArray())) {
        resize(QSize(1600, 960).boundedTo(screen()->availableSize()));
    }
    columns_->restoreState(settings.value("columns").toByteArray());
    rows_->restoreState(settings.value("rows").toByteArray());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (const QList<QUrl> urls = event->mimeData()->urls(); !urls.isEmpty() && urls.front().isLocalFile()) {
        event->acceptProposedAction();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    document_.open(event->mimeData()->urls().front().toLocalFile().toStdString());
    event->acceptProposedAction();
}

}  // namespace arenascope
