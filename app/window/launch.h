#pragma once

#include "core/base/files.h"
#include "core/planning/options/plan_options.h"
#include "core/workflows/own_planner.h"

namespace arenascope {

/// What the default command asks of the window. Any path may be empty.
struct WindowRequest {
    Path file;
    std::vector<Path> furtherModels;
    std::optional<PlannerCommand> planner;
    PlanOptions options;
    Path boardTable;
    std::optional<std::int32_t> step;
    std::string select;
    std::string view;
    std::string lesson;  ///< A file, or the number of a bundled lesson.
    std::optional<std::int32_t> lessonPage;
    Path screenshot;
    std::optional<bool> dark;
    std::int32_t width = 1600;  ///< Of the screenshot.
    std::int32_t height = 960;
};

bool hasDisplay();

/// Returns when the window is closed; with a screenshot, as soon as that is written, and without a display.
/// A file, a step or a key that cannot be used is an InputError. False if the display does not answer.
bool showWindow(const WindowRequest& request);

}  // namespace arenascope
