#pragma once

#include "app/frame/main_window.h"

namespace arenascope {

/// Asks for the command of the user's own planner, and places the open plan with it.
void chooseOwnPlanner(MainWindow& window);

/// Runs the one that was chosen, or asks for one first.
void runOwnPlanner(MainWindow& window);

}  // namespace arenascope
