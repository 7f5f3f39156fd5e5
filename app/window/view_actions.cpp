#include <QtWidgets>

#include "app/document/settings.h"
#include "app/views/plan_view.h"
#include "app/widgets/widgets.h"
#include "app/window/actions.h"

namespace arenascope {
namespace {

void changeTheme(bool dark, double scale) {
    Theme theme = dark ? darkTheme() : lightTheme();
    theme.scale = std::clamp(scale, smallestScale, largestScale);
    applyTheme(theme);
    Settings().setTheme(theme);
}

void showKeys(MainWindow& window) {
    constexpr std::array<std::pair<const char*, const char*>, 15> keys{{
        {"Wheel", "Zoom about the pointer; with Shift only time, with Ctrl only addresses"},
        {"Drag", "Pan"},
        {"W, S, A, D", "Zoom in, zoom out, pan left, pan right; with Shift along addresses"},
        {"F", "Fit the whole plan"},
        {"Click, Up, Down", "Select a buffer; Escape selects none"},
        {"Shift+drag", "Measure a range"},
        {"Drag the selected buffer", "Move it to another offset; so do Alt+Up and Alt+Down"},
        {"Click the step axis", "Run to that step"},
        {"Right, Left", "Step, step back"},
        {"Shift+Right", "Step over a subgraph"},
        {"Space, Home, End", "Play, rewind, run to the end or a breakpoint"},
        {"R, P", "Run to the pointer, run to the peak"},
        {"B, Shift+B", "Break at the step, break on a write to the selected buffer"},
        {"Ctrl+F", "Find a buffer"},
        {"Ctrl+plus, Ctrl+minus", "Make everything larger or smaller"},
    }};
    auto* dialog = new QDialog(&window);
    dialog->setWindowTitle("Keys and mouse");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* form = new QFormLayout(dialog);
    form->setContentsMargins(22, 18, 22, 18);
    form->setHorizontalSpacing(24);
    for (const auto& [key, meaning] : keys) {
        form->addRow(plainLabel(key, "strong"), plainLabel(meaning));
    }
    dialog->show();
}

}  // namespace

void addViewActions(MainWindow& window) {
    constexpr double scaleStep = 0.125;
    window.menu(Menu::View)->addSeparator();
    window.addMenuAction(Menu::View, "&Fit the Plan", Qt::Key_F, [&window] {
        if (auto* view = qobject_cast<PlanView*>(window.currentTab())) {
            view->fit();
        }
    });
    window.addMenuAction(Menu::View, "Hide or Show the &Tables", QKeySequence("Ctrl+T"),
                         [&window] { window.workspace().toggleTables(); });
    window.addMenuAction(Menu::View, "Hide or Show the &Inspector", QKeySequence("Ctrl+B"),
                         [&window] { window.workspace().toggleSide(); });
    window.menu(Menu::View)->addSeparator();
    QAction* dark = window.addMenuAction(
        Menu::View, "&Dark Theme", QKeySequence("Ctrl+D"),
        [] { changeTheme(!currentTheme().dark, currentTheme().scale); }, Needs::Nothing);
    dark->setCheckable(true);
    dark->setChecked(currentTheme().dark);
    const auto rescale = [&window](const QString& text, const char* key, double change) {
        const auto act = [change] {
            changeTheme(currentTheme().dark, change == 0 ? 1 : currentTheme().scale + change);
        };
        return window.addMenuAction(Menu::View, text, QKeySequence(key), act, Needs::Nothing);
    };
    rescale("&Larger", "Ctrl++", scaleStep)->setShortcuts({QKeySequence("Ctrl++"), QKeySequence("Ctrl+=")});
    rescale("&Smaller", "Ctrl+-", -scaleStep);
    rescale("&Normal Size", "Ctrl+0", 0);
}

void addHelpActions(MainWindow& window) {
    window.addMenuAction(
        Menu::Help, "&Keys and Mouse", QKeySequence::HelpContents, [&window] { showKeys(window); },
        Needs::Nothing);
    window.addMenuAction(Menu::Help, "About &Qt", {}, QApplication::aboutQt, Needs::Nothing);
}

}  // namespace arenascope
