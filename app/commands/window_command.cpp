#include <fmt/format.h>

#include "app/commands/command.h"
#include "app/commands/plan_flags.h"
#include "app/document/data_folder.h"
#include "app/window/launch.h"
#include "core/base/numbers.h"
#include "core/reports/firmware/firmware_report.h"
#include "core/reports/summary.h"
#include "core/workflows/firmware/open_firmware.h"
#include "core/workflows/open_plan.h"

namespace arenascope {
namespace {

enum class ThemeName : std::int8_t { Light, Dark };
constexpr auto namesOf(ThemeName /*tag*/) {
    return Names{"light", "dark"};
}

class WindowCommand : public Command {
public:
    explicit WindowCommand(Flags& flags) {
        flags.input("FILE", request_.file,
                    "A model, a saved plan (.json) or a list of buffers (.csv) to show in the window");
        flags.inputs("MODEL", request_.furtherModels, "Further models of the same firmware");
        declarePlannerCommand(flags, request_.planner);
        flags.count("--step", request_.step, 0, "Run up to this step");
        flags.value(
            "--select", "KEY", [this](const std::string& key) { request_.select = key; },
            "Select the buffer with this key or name");
        flags.value(
            "--view", "NAME", [this](const std::string& name) { request_.view = name; },
            "Show this tab, such as lifetimes or memory");
        flags.value(
            "--theme", "light|dark",
            [this](const std::string& name) {
                request_.dark = parseName<ThemeName>(name, "theme") == ThemeName::Dark;
            },
            "Default: the one last used; light for a screenshot");
        flags.value(
            "--lesson", "FILE|N", [this](const std::string& name) { request_.lesson = name; },
            "Take a lesson: a Markdown file, or a bundled one by its number");
        flags.count("--lesson-page", request_.lessonPage, 1, "Start the lesson at this page");
        flags.output("--screenshot", request_.screenshot,
                     "Write the window to a .png file and end; needs no display");
        flags.value(
            "--screenshot-size", "1600x960", [this](const std::string& text) { readSize(text); },
            "In pixels");
        boardTable_ = declarePlanFlags(flags, request_.options);
    }

    ExitStatus run() override {
        request_.boardTable = *boardTable_;
        require(!request_.planner || request_.furtherModels.empty(), "--planner-command takes one model");
        const bool namesPlace =
            request_.planner || request_.step || !request_.select.empty() || !request_.view.empty();
        require(!request_.file.empty() || (!namesPlace && request_.options == PlanOptions{}),
                "these options need a file to open");
        require(request_.lesson.empty() || request_.file.empty(),
                "a lesson opens its own files; leave {} out", request_.file.string());
        require(!request_.lesson.empty() || !request_.lessonPage, "--lesson-page needs --lesson");
        if (!request_.screenshot.empty()) {
            require(ARENASCOPE_GUI != 0, "--screenshot needs a build with Qt");
            require(extensionOf(request_.screenshot) == ".png", "{}: a screenshot is a .png file",
                    request_.screenshot.string());
        }
#if ARENASCOPE_GUI
        if (!request_.screenshot.empty() || hasDisplay()) {
            if (showWindow(request_)) {
                return ExitStatus::Done;
            }
            printAside("arenascope: the display does not answer, so there is no window\n");
        }
        require(request_.lesson.empty(),
                "a lesson needs a display; `arenascope lessons --output-dir DIR` writes handouts");
        if (request_.file.empty()) {
            printAside("There is no display, so here is the plan of a sample. --help lists the commands.\n");
            request_.file = dataFolder() / "samples/residual.circle";
        }
#endif
        require(!request_.file.empty(), "name a model or a command; --help lists them");
        fmt::print("{}", summary());
        return ExitStatus::Done;
    }

private:
    [[nodiscard]] std::string summary() const {
        std::vector<Path> files = request_.furtherModels;
        files.insert(files.begin(), request_.file);
        const Firmware firmware = openFirmware(files, request_.options).firmware;
        return request_.planner && firmware.sole()
                   ? planSummary(*withPlanner(*firmware.sole(), *request_.planner))
                   : summaryOf(firmware);
    }

    void readSize(const std::string& text) {
        constexpr std::int32_t largestSide = 8192;
        const std::size_t cross = lowerCase(text).find('x');
        require(cross != std::string::npos, "'{}' should look like 1280x720", text);
        request_.width = parseNumber<std::int32_t>(text.substr(0, cross));
        request_.height = parseNumber<std::int32_t>(text.substr(cross + 1));
        require(std::min(request_.width, request_.height) > 0 &&
                    std::max(request_.width, request_.height) <= largestSide,
                "each side of {} must be from 1 to {}", text, largestSide);
    }

    std::shared_ptr<const Path> boardTable_;
    WindowRequest request_;
};

const CommandEntry windowEntry("", "", makeCommand<WindowCommand>);

}  // namespace
}  // namespace arenascope
