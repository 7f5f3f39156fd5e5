#pragma once

#include "app/frame/main_window.h"

namespace arenascope {

/// What the window shows while nothing is open: the samples, the recent files, and a way to open another.
QWidget* makeWelcomePage(MainWindow& window);

}  // namespace arenascope
