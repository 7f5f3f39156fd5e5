#pragma once

#include "app/frame/main_window.h"

namespace arenascope {

/// A form with every plan option that the option bar has no room for. It stands beside the plan, and plans
/// again after each change.
void showOptionsDialog(MainWindow& window);

/// How many of those are set.
int countOfOtherOptions(const PlanOptions& options);

}  // namespace arenascope
