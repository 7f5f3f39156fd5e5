#include "app/window/workbench.h"

#include <QtWidgets>

#include "app/frame/file_dialogs.h"
#include "app/frame/planner_dialog.h"
#include "app/lessons/lesson_panel.h"
#include "app/panels/compare_pane.h"
#include "app/panels/debugger_panel.h"
#include "app/panels/device_panel.h"
#include "app/panels/document_tables.h"
#include "app/panels/firmware_pane.h"
#include "app/panels/graph_pane.h"
#include "app/panels/inspector.h"
#include "app/panels/ledger_panel.h"
#include "app/panels/log_panel.h"
#include "app/panels/operator_panel.h"
#include "app/panels/option_bar.h"
#include "app/panels/options_dialog.h"
#include "app/panels/peak_panel.h"
#include "app/panels/recompute_pane.h"
#include "app/panels/remedies_panel.h"
#include "app/panels/replay_pane.h"
#include "app/panels/sandbox_panel.h"
#include "app/panels/tiling_pane.h"
#include "app/panels/tokens_pane.h"
#include "app/panels/training_page.h"
#include "app/panels/transport.h"
#include "app/panels/values_panel.h"
#include "app/panels/verdict_header.h"
#include "app/views/timeline/legend.h"
#include "app/views/timeline/lifetime_view.h"
#include "app/views/timeline/memory_map.h"
#include "app/views/timeline/timeline_view.h"
#include "app/window/actions.h"
#include "app/window/welcome_page.h"

namespace arenascope {

Workbench::Workbench() {
    auto* header = new VerdictHeader(document());
    connect(header, &VerdictHeader::remediesAsked, this, &Workbench::showRemedies);
    connect(header, &VerdictHeader::findingsAsked, this, &Workbench::showFirstFinding);
    connect(header, &VerdictHeader::savingAsked, this,
            [this] { attempt([this] { saveRewrittenModel(*this); }); });
    workspace().setHeader(header);
    addFileActions(*this);
    addEditActions(*this);
    addToolBar();
    addViews();
    addTables();
    addSearch();
    addPanels();
    addViewActions(*this);
    addPlanActions();
    addRunActions(*this);
    addHelpActions(*this);
    setWelcomePage(makeWelcomePage(*this));
    connect(firmware_, &FirmwarePane::firmwareChanged, header,
            [this, header] { header->setFirmware(firmware_->firmware()); });
    connect(&document(), &Document::opened, this, [this] {
        document().isSavedFirmware() ? workspace().reveal(firmware_) : currentTab()->setFocus();
    });
}

void Workbench::addModels(const std::vector<Path>& files) {
    firmware_->addModels(files);
    workspace().reveal(firmware_);
}

void Workbench::addToolBar() {
    QToolBar* bar = QMainWindow::addToolBar("Plan options and stepping");
    bar->setMovable(false);
    QHBoxLayout* row = rowOf({new OptionBar(*this), makeTransport(*this)});
    row->setStretch(0, 1);
    bar->addWidget(holderOf(row));
    bar->hide();
    connect(&document(), &Document::planChanged, bar, [this, bar] { bar->setVisible(has(Needs::Plan)); });
}

void Workbench::showDocumentIn(PlanView* view) {
    Runner& runner = document().runner();
    connect(&document(), &Document::planChanged, view, [this, view] {
        view->editOverlay([](TimelineOverlay& overlay) { overlay.dynamicSizes.clear(); });
        view->setScene(document().scene());
    });
    connect(&document(), &Document::opened, view, &PlanView::fit);
    connect(&runner, &Runner::breakpointsChanged, view, [view, &runner] {
        view->editOverlay(
            [&](TimelineOverlay& overlay) { overlay.breakpoints = runner.breakpoints().steps; });
    });
    connect(&runner, &Runner::changed, view, [view, &runner] {
        if (const Execution* execution = runner.execution()) {
            view->editOverlay(
                [&](TimelineOverlay& overlay) { overlay.dynamicSizes = execution->trace().dynamicSizes; });
        }
    });
    followCache(*view, document());
    addContextMenu(view);
    documentViews_.push_back(view);
}

void Workbench::addViews() {
    Selection& selection = document().selection();
    auto* timeline = new TimelineView(selection);
    timeline->setMovable(true);
    connect(timeline, &TimelineView::bufferMoved, &document(), &Document::moveBuffer);
    showDocumentIn(timeline);
    addTab("Arena", timeline);

    auto* lifetimes = new LifetimeView(selection);
    showDocumentIn(lifetimes);
    addTab("Lifetimes", lifetimes);

    auto* map = new MemoryMap(selection);
    const auto showMemory = [this, map] {
        map->showMemory(document().scene(), document().runner().execution());
    };
    connect(&document(), &Document::planChanged, map, showMemory);
    connect(&document().runner(), &Runner::changed, map, showMemory);
    addContextMenu(map);
    addTab("Memory", map);

    addTab("Graph", new GraphPane(*this, GraphPane::Place::AmongViews));
    compare_ = new ComparePane(*this);
    addTab("Compare", compare_);
    addTab("Replay", new ReplayPane(*this));
    addTab("Tokens", new TokensPane(*this), Needs::Decoder);
    addTab("Loss", new TrainingPage(*this), Needs::Training);
    addTab("Recompute", new RecomputePane(*this), Needs::Training);
    tiling_ = new TilingPane(*this);
    addTab("Tiling", tiling_, Needs::OfflinePlan);
    firmware_ = new FirmwarePane(*this);
    addTab("Firmware", firmware_);

    auto* legend = new Legend(workspace().tabs());
    connect(&document(), &Document::planChanged, legend,
            [this, legend] { legend->setScene(document().scene()); });
}

void Workbench::addContextMenu(QWidget* view) {
    view->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(view, &QWidget::customContextMenuRequested, this,
            [this, view](QPoint point) { popUpContextMenu(view->mapToGlobal(point)); });
}

void Workbench::addTables() {
    buffers_ = makeBufferTable(document());
    findings_ = makeFindingTable(document());
    values_ = new TableView("Values as numbers");
    addTable("Buffers", buffers_);
    addTable("Findings", findings_);
    addTable("Steps", makeStepTable(document()));
    addTable("Ledger", makeLedgerTable(document()));
    addTable("Layers", makeLayerTable(document()), Needs::Model);
    addTable("Values", values_, Needs::Model);
    addDifferences();
    addTable("Trained operators", makeTrainedTable(*this), Needs::Training);
    addTrainingGraph();
    connect(&document(), &Document::planChanged, this, [this] {
        const std::size_t count = document().plan() ? document().plan()->findings.size() : 0;
        tables().setTabText(tables().indexOf(findings_),
                            count == 0 ? "Findings" : QString("Findings (%1)").arg(count));
    });
}

/// It comes to the front whenever the user turns to training.
void Workbench::addTrainingGraph() {
    auto* graph = new GraphPane(*this, GraphPane::Place::UnderTimeline);
    addTable("Training graph", graph, Needs::Training);
    connect(&document(), &Document::planChanged, graph, [this, graph, trained = false]() mutable {
        if (!std::exchange(trained, has(Needs::Training)) && trained &&
            tables().currentWidget() == buffers_) {
            tables().setCurrentWidget(graph);
        }
    });
}

/// Its tab comes and goes with the comparison.
void Workbench::addDifferences() {
    const int index = tables().addTab(compare_->differences(), "Differences");
    tables().setTabVisible(index, false);
    connect(&workspace().tabs(), &QTabWidget::currentChanged, &tables(), [this, index] {
        const bool comparing = currentTab() == compare_;
        if (!comparing && tables().currentIndex() == index) {
            tables().setCurrentWidget(buffers_);
        }
        tables().setTabVisible(index, comparing);
        if (comparing) {
            tables().setCurrentIndex(index);
        }
    });
}

void Workbench::addSearch() {
    auto* search = new QLineEdit;
    search->setAccessibleName("Filter");
    search->setPlaceholderText("Filter");
    search->setToolTip("By name, role or step");
    search->setClearButtonEnabled(true);
    search->setFixedWidth(150);
    setLook(search, "slim");
    QHBoxLayout* corner = rowOf({search});
    corner->setContentsMargins(0, 3, 20, 3);
    tables().setCornerWidget(holderOf(corner));
    const auto shownTable = [this] { return qobject_cast<TableView*>(tables().currentWidget()); };
    const auto filter = [search, shownTable] {
        if (TableView* table = shownTable()) {
            table->table().setFilter(search->text());
        }
    };
    connect(search, &QLineEdit::textChanged, this, filter);
    connect(&tables(), &QTabWidget::currentChanged, search,
            [search, filter] { search->text().isEmpty() ? filter() : search->clear(); });
    connect(&document(), &Document::opened, search, &QLineEdit::clear);
    connect(search, &QLineEdit::returnPressed, this, [shownTable] {
        if (TableView* table = shownTable(); table != nullptr && table->model()->rowCount() > 0) {
            table->selectRow((table->currentIndex().row() + 1) % table->model()->rowCount());
        }
    });
    addMenuAction(Menu::Edit, "&Find a Buffer", QKeySequence::Find, [this, search] {
        workspace().reveal(buffers_);
        search->setFocus();
        search->selectAll();
    });
}

void Workbench::addPanels() {
    remedies_ = new RemediesPanel(*this);
    connect(remedies_, &RemediesPanel::tilingsAsked, this, [this] { workspace().reveal(tiling_); });
    auto* sandbox = new SandboxPanel(*this);
    for (PlanView* view : documentViews_) {
        sandbox->letStretch(*view);
    }
    workspace().addGuide(sandbox);
    workspace().addGuide(new LessonPanel(*this));
    addLogPanel();
    workspace().addPanel(new Inspector(document()));
    workspace().addPanel(makeLedgerPanel(document()));
    workspace().addPanel(new ValuesPanel(document(), *values_));
    workspace().addPanel(new DebuggerPanel(*this));
    workspace().addPanel(makeOperatorPanel(document()));
    workspace().addPanel(new OtherBuildsPanel(*this));
    workspace().addPanel(makeMemoryPanel(document()));
    workspace().addPanel(new PeakPanel(document()));
    workspace().addPanel(remedies_);
}

void Workbench::addLogPanel() {
    auto* log = new LogPanel(*this, *firmware_);
    workspace().addPanel(log);
    for (PlanView* view : documentViews_) {
        connect(log, &LogPanel::profileChanged, view, [view, log] {
            view->editOverlay([&](TimelineOverlay& overlay) { overlay.ticks = log->profile().ticksByStep; });
        });
    }
    addMenuAction(
        Menu::Edit, "Paste a Device's &Log", QKeySequence::Paste, [log] { log->pasteLog(); },
        Needs::DeviceLog);
    const auto open = [this, log] {
        if (const auto file = askToOpen(*this, "Open a device's log", "Logs (*.log *.txt *.chrome.json)")) {
            log->openLog(*file);
        }
    };
    addMenuAction(Menu::Plan, "Open a Device's &Log…", {}, open, Needs::DeviceLog);
}

void Workbench::addPlanActions() {
    addMenuAction(
        Menu::Plan, "&Options…", QKeySequence("Ctrl+,"), [this] { showOptionsDialog(*this); }, Needs::Model);
    addMenuAction(
        Menu::Plan, "&Ways to Need Less", QKeySequence("Ctrl+L"), [this] { showRemedies(); }, Needs::Model);
    addMenuAction(Menu::Plan, "Go to the First &Finding", Qt::Key_F8, [this] { showFirstFinding(); });
    addMenuAction(Menu::Plan, "&Choose My Planner…", {}, [this] { chooseOwnPlanner(*this); });
    addMenuAction(Menu::Plan, "Place with &My Planner", QKeySequence("Ctrl+M"),
                  [this] { runOwnPlanner(*this); });

    const auto togglePin = [this] {
        const Schedule& schedule = document().plan()->schedule;
        const BufferId buffer = document().selection().buffer();
        require(buffer.valid() && schedule.buffers[buffer].arena.valid(),
                "select a buffer that lies in an arena, to pin it");
        const Buffer& root = schedule.buffers[schedule.rootOf(buffer)];
        // A pinned buffer that was dragged onto others stays pinned, and they move out of its way.
        document().setPinned(buffer, !root.pinned || document().plan()->hasErrors());
    };
    offerInContextMenu(addMenuAction(Menu::Plan, "&Pin or Free the Buffer, and Plan Again",
                                     QKeySequence("Ctrl+P"), togglePin));
}

void Workbench::showRemedies() {
    remedies_->search();
    workspace().reveal(remedies_);
}

void Workbench::showFirstFinding() {
    workspace().reveal(findings_);
    findings_->showItem(-1);
    findings_->selectRow(0);
}

}  // namespace arenascope
