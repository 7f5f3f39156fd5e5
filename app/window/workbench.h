#pragma once

#include "app/window/main_window.h"

namespace arenascope {

/// The program's window: a MainWindow with every view, table, panel and action in it.
class Workbench : public MainWindow {
public:
    Workbench();

private:
    void addViews();
    void addTables();
    void addPanels();
};

}  // namespace arenascope
