#include "app/window/launch.h"

#include <QtWidgets>

#include "app/document/settings.h"
#include "app/document/wording.h"
#include "app/lessons/lesson_panel.h"
#include "app/widgets/no_display.h"
#include "app/window/workbench.h"
#include "core/workflows/open_plan.h"

namespace arenascope {
namespace {

void goToRequestedPlace(Workbench& window, const WindowRequest& request) {
    Document& document = window.document();
    if (request.planner) {
        document.placeWith(*request.planner);
        window.settle();
        require(window.error().isEmpty(), "{}", window.error().toStdString());
    }
    if (!request.furtherModels.empty()) {
        require(document.model() != nullptr, "{}: a firmware is made of models", request.file.string());
        window.addModels(request.furtherModels);
    }
    if (request.step) {
        const auto& steps = document.plan()->schedule.steps;
        require(steps.has(StepIndex(*request.step)), "{}: --step {} is past the last step, {}",
                request.file.string(), *request.step, steps.nextIndex() - 1);
        document.selection().setStep(StepIndex(*request.step));
    }
    if (!request.select.empty()) {
        const BufferId buffer = document.bufferNamed(request.select);
        require(buffer.valid(), "{}: --select: no buffer has the key or the name '{}'", request.file.string(),
                request.select);
        document.selection().goTo(buffer);
    }
    if (!request.view.empty()) {
        within("--view", [&] { window.workspace().revealView(request.view); });
    }
}

/// What fails at once ends the program. After `patience` the window shows, with the progress, and takes over.
void openRequested(Workbench& window, const WindowRequest& request, int patience) {
    Document& document = window.document();
    QEventLoop loop;
    QObject::connect(&document, &Document::opened, &loop, &QEventLoop::quit);
    QObject::connect(&document, &Document::failed, &loop, &QEventLoop::quit);
    if (patience > 0) {
        QTimer::singleShot(patience, &loop, &QEventLoop::quit);
    }
    // Flags that name a device or a budget win over what the window remembers.
    PlanOptions options = request.options;
    if (options.device == DeviceOptions() && options.budget == BudgetOptions() && !options.runtime.name &&
        sourceKindOf(request.file) == SourceKind::Model) {
        options.device = document.assumedDevice().device;
        options.budget = document.assumedDevice().budget;
    }
    document.open(request.file, options);
    loop.exec();
    require(window.error().isEmpty(), "{}", window.error().toStdString());
    if (document.plan()) {
        goToRequestedPlace(window, request);
    } else {
        const auto later = [&] { window.attempt([&] { goToRequestedPlace(window, request); }); };
        QObject::connect(&document, &Document::opened, &window, later, Qt::SingleShotConnection);
    }
}

void writeScreenshot(Workbench& window, const Path& path) {
    window.settle();
    QBuffer file;
    window.grab().save(&file, "PNG");
    writeFile(path, file.data().toStdString());
}

/// Qt aborts if none of its platforms starts, so the list ends with one that always does. True if the user's
/// own list did not have it.
bool addFallbackPlatform() {
    const bool wayland = !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY");
    const QString chosen = qEnvironmentVariable("QT_QPA_PLATFORM");
    const QString platforms = !chosen.isEmpty() ? chosen : wayland ? "wayland;xcb" : "xcb";
    qputenv("QT_QPA_PLATFORM", (platforms + ";offscreen").toUtf8());
    return !platforms.contains("offscreen");
}

}  // namespace

bool hasDisplay() {
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY");
}

bool showWindow(const WindowRequest& request) {
    const bool interactive = request.screenshot.empty();
    if (!interactive) {
        useNoDisplay();
    }
    const bool needsDisplay = addFallbackPlatform();
    std::string name = "arenascope";
    std::array<char*, 2> arguments{name.data(), nullptr};
    int count = 1;
    const QApplication application(count, arguments.data());
    if (needsDisplay && QApplication::platformName() == "offscreen") {
        return false;
    }
    QApplication::setStyle("Fusion");

    // A screenshot neither depends on the user's settings nor changes them.
    const QTemporaryDir noSettings;
    if (!interactive) {
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, noSettings.path());
    }
    applyTheme(!request.dark ? Settings().theme() : *request.dark ? darkTheme() : lightTheme());
    Workbench window;
    if (interactive) {
        window.restoreLayout();
    } else {
        window.resize(request.width, request.height);
        window.show();
    }
    if (!request.boardTable.empty()) {
        window.document().useBoardTable(request.boardTable);
    }
    if (!request.lesson.empty()) {
        window.findChild<LessonPanel*>()->start(loadLesson(lessonPath(request.lesson)),
                                                request.lessonPage.value_or(1) - 1);
    }
    if (!request.file.empty()) {
        openRequested(window, request, interactive ? 1000 : 0);
    }
    if (interactive) {
        window.show();
        QApplication::exec();
        window.saveLayout();
    } else {
        writeScreenshot(window, request.screenshot);
    }
    return true;
}

}  // namespace arenascope
