#pragma once

#include "app/frame/main_window.h"

namespace arenascope {

class ComparePane;
class FirmwarePane;
class PlanView;
class RemediesPanel;
class TableView;

/// The program's window: a MainWindow with every view, table, panel and action in it.
class Workbench : public MainWindow {
public:
    Workbench();

    /// Further models of the open model's firmware.
    void addModels(const std::vector<Path>& files);

private:
    [[nodiscard]] QTabWidget& tables() const { return workspace().tables(); }
    void addToolBar();
    void addViews();
    void addTables();
    void addTrainingGraph();
    void addDifferences();
    void addSearch();
    void addPanels();
    void addLogPanel();
    void addPlanActions();
    void addContextMenu(QWidget* view);
    void showDocumentIn(PlanView* view);
    void showRemedies();
    void showFirstFinding();

    TableView* buffers_ = nullptr;
    TableView* findings_ = nullptr;
    TableView* values_ = nullptr;
    ComparePane* compare_ = nullptr;
    FirmwarePane* firmware_ = nullptr;
    QWidget* tiling_ = nullptr;
    std::vector<PlanView*> documentViews_;
    RemediesPanel* remedies_ = nullptr;
};

}  // namespace arenascope
