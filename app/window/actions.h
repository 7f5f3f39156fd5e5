#pragma once

#include "app/frame/main_window.h"

namespace arenascope {

// Each fills a menu.

void addFileActions(MainWindow& window);
void addEditActions(MainWindow& window);
void addViewActions(MainWindow& window);
void addRunActions(MainWindow& window);
void addHelpActions(MainWindow& window);

/// Asks for a model, a saved plan or a list of buffers, and opens it.
void openAskedFile(MainWindow& window);

}  // namespace arenascope
