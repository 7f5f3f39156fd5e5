#pragma once

#include "app/frame/main_window.h"

namespace arenascope {

/// Fills the Run menu, and gives the buttons that step and play, with the current step beside them.
QWidget* makeTransport(MainWindow& window);

}  // namespace arenascope
