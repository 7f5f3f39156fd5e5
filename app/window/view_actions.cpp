#include <QtWidgets>

#include "app/document/settings.h"
#include "app/views/timeline/plan_view.h"
#include "app/window/actions.h"

namespace arenascope {
namespace {

void changeTheme(bool dark, double scale) {
    Theme theme = dark ? darkTheme() : lightTheme();
    theme.scale = std::clamp(scale, smallestScale, largestScale);
    applyTheme(theme);
    Settings().setTheme(theme);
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

}  // namespace arenascope
