#include <QMenu>

#include "app/document/settings.h"
#include "app/document/wording.h"
#include "app/frame/file_dialogs.h"
#include "app/panels/sandbox_panel.h"
#include "app/reports/drawn_report.h"
#include "app/window/actions.h"
#include "core/compile/compile.h"
#include "core/formats/plan_json.h"
#include "core/planning/options/option_changes.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/search/plan_model.h"
#include "core/reports/remedies_section.h"
#include "core/reports/saved_model.h"
#include "core/reports/text_report.h"
#include "core/workflows/training.h"

namespace arenascope {
namespace {

QStringList reportFilters() {
    QStringList filters;
    for (const TextReportFormat& format : textReportFormats()) {
        const QString filter = qText(format.description) + " (*" + qText(format.suffix) + ")";
        filters.insert(format.suffix == ".html" ? 0 : filters.size(), filter);
    }
    return filters << "Picture (*.png)"
                   << "Vector picture (*.svg)"
                   << "Page to print (*.pdf)";
}

void exportReport(MainWindow& window) {
    const auto report = [plan = window.document().plan(), model = window.document().model()](
                            const Path& path, const std::stop_token& stop) {
        const LazyRemedies remedies =
            remediesToReport(model ? std::vector{model} : std::vector<ModelPtr>(), firmwareOf(plan), stop);
        return isTextReport(path) ? textReport(*plan, path, remedies)
                                  : drawnReport(*plan, extensionOf(path), remedies.get());
    };
    askAndSave(window, {"Export a report", ".html", reportFilters(), report});
}

void savePlan(MainWindow& window) {
    const auto json = [plan = window.document().plan()](const Path&, const std::stop_token&) {
        return planJson(*plan);
    };
    askAndSave(window, {"Save the plan", ".json", {"Plan (*.json)"}, json});
}

/// The plan on show if it is a compiled one, or else the model's for the same device and budget.
void saveProgram(MainWindow& window) {
    const Document& document = window.document();
    const auto write = [shown = document.plan(), model = document.model(), options = document.options()](
                           const Path& path, const std::stop_token& stop) {
        const PlanPtr plan =
            traitsOf(shown->schedule.options).generatesCode
                ? shown
                : planModel(model, onRuntime(options, *compilingOptions({}).runtime.name), stop);
        const CompiledProgram program = compilePlan(model, plan, path);
        if (!stop.stop_requested()) {
            writeProgram(program, path);
        }
    };
    const auto requireName = [&window](const Path& path) {
        window.document().requireNoInput(headerOfProgram(path));
    };
    askAndSave(window, {.title = "Compile to C: NAME.c and NAME.h",
                        .ending = ".c",
                        .filters = {"C source (*.c)"},
                        .requireName = requireName,
                        .writeAll = write});
}

void mergeDeviceState(MainWindow& window) {
    const ModelPtr model = window.document().model();
    const auto state = askToOpen(window, "Open what a generated program has saved", "All files (*)");
    if (!state) {
        return;
    }
    const auto content = [model, state = *state](const Path& path, const std::stop_token& /*stop*/) {
        Execution execution = executionOfState(model, state);
        return trainedModelFor(path, execution);
    };
    askAndSave(window, {.title = "Save the trained model",
                        .ending = "-trained" + modelExtension(*model),
                        .content = content,
                        .requireName = [model](const Path& path) { requireModelName(*model, path); }});
}

void addNewMenu(MainWindow& window) {
    QMenu* menu = window.menu(Menu::File)->addMenu("&New");
    menu->addAction("A Small &Network", QKeySequence::New, &window, [&window] { openNewNetwork(window); });
    menu->addAction("A List of &Buffers", &window, [&window] { openNewBufferList(window); });
    QAction* copy =
        menu->addAction("A &Copy of the Open File", &window, [&window] { openCopyInSandbox(window); });
    QObject::connect(menu, &QMenu::aboutToShow, copy, [copy, &window] {
        copy->setEnabled(window.has(Needs::Plan) && !window.document().sketch());
    });
}

void addRecentMenu(MainWindow& window) {
    Document& document = window.document();
    QMenu* recent = window.menu(Menu::File)->addMenu("Open &Recent");
    QObject::connect(&document, &Document::opened, recent, [&document] {
        if (!document.sketch()) {
            Settings().addRecentFile(document.path());
        }
    });
    QObject::connect(recent, &QMenu::aboutToShow, recent, [recent, &window] {
        recent->clear();
        for (const Path& path : Settings().recentFiles()) {
            recent->addAction(qText(path.string()).replace('&', "&&"), &window,
                              [&window, path] { openInWindow(window, path); });
        }
        if (recent->isEmpty()) {
            recent->addAction("Nothing yet")->setEnabled(false);
        }
    });
}

}  // namespace

void openAskedFile(MainWindow& window) {
    if (const auto file = askToOpen(window, "Open", planSourceFilter)) {
        openInWindow(window, *file);
    }
}

void addFileActions(MainWindow& window) {
    Document& document = window.document();
    addNewMenu(window);
    window.addMenuAction(
        Menu::File, "&Open…", QKeySequence::Open, [&window] { openAskedFile(window); }, Needs::Nothing);
    addRecentMenu(window);
    window.addMenuAction(Menu::File, "Re&load", QKeySequence("Ctrl+R"), [&document] { document.reload(); });
    window.addMenuAction(Menu::File, "&Close", QKeySequence("Ctrl+W"), [&window] {
        if (mayLeaveFile(window)) {
            window.document().close();
        }
    });
    window.menu(Menu::File)->addSeparator();
    window.addMenuAction(Menu::File, "&Export Report…", QKeySequence("Ctrl+E"),
                         [&window] { exportReport(window); });
    QAction* saveJson =
        window.addMenuAction(Menu::File, "&Save Plan…", QKeySequence::Save, [&window] { savePlan(window); });
    window.addMenuAction(
        Menu::File, "Load a &Plan for This Model…", {},
        [&window] {
            if (const auto file = askToOpen(window, "Load a plan", "Plans (*.json)")) {
                window.document().openSavedPlan(*file);
            }
        },
        Needs::Model);
    window.addMenuAction(
        Menu::File, "Compile &to C…", {}, [&window] { saveProgram(window); }, Needs::Model);
    window.addMenuAction(
        Menu::File, "Merge a Trained State…", {}, [&window] { mergeDeviceState(window); }, Needs::Model);
    QAction* saveModel = window.addMenuAction(Menu::File, "Save Optimized &Model…", {},
                                              [&window] { saveRewrittenModel(window); });
    QAction* saveSandbox = window.addMenuAction(Menu::File, "Save the Sand&box…", {},
                                                [&window] { window.findChild<SandboxPanel*>()->save(); });
    QObject::connect(
        &document, &Document::planChanged, saveModel, [saveJson, saveModel, saveSandbox, &window] {
            const bool rewritten = window.document().rewritten();
            saveModel->setEnabled(rewritten);
            saveSandbox->setEnabled(window.document().sketch() != nullptr);
            const QAction* likeliest = rewritten                  ? saveModel
                                       : saveSandbox->isEnabled() ? saveSandbox
                                                                  : saveJson;
            for (QAction* save : {saveJson, saveModel, saveSandbox}) {
                save->setShortcut(save == likeliest ? QKeySequence(QKeySequence::Save) : QKeySequence());
            }
            if (window.document().hasUnsavedRewrite()) {
                const Verification& verification = window.document().verification();
                window.showMessage(qText(fmt::format("{} {}{}Ctrl+S saves it.", verification.text,
                                                     fmt::join(verification.warnings, " "),
                                                     verification.warnings.empty() ? "" : " ")));
            }
        });
    window.menu(Menu::File)->addSeparator();
    window.addMenuAction(
        Menu::File, "&Quit", QKeySequence("Ctrl+Q"), [&window] { window.close(); }, Needs::Nothing);
}

}  // namespace arenascope
