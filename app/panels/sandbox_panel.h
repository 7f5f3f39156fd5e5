#pragma once

#include "app/panels/sketch_editor.h"
#include "app/views/timeline/plan_view.h"

namespace arenascope {

// File > New. Each asks before it drops unsaved work.
void openNewNetwork(MainWindow& window);
void openNewBufferList(MainWindow& window);
void openCopyInSandbox(MainWindow& window);

/// Edits the document's sketch, at the top of the side column. It is hidden while there is none.
class SandboxPanel : public Section {
    Q_OBJECT

public:
    explicit SandboxPanel(MainWindow& window);

    /// Dragging the end of a lifetime in this view then edits the sketch.
    void letStretch(PlanView& view);

    void save();

private:
    [[nodiscard]] SketchEditor& editor() const;
    void followDocument();
    void showPeak(bool isAfterEdit);

    MainWindow& window_;
    Document& document_;
    SketchEditor* networkEditor_;
    SketchEditor* listEditor_;
    QLabel* peak_;
    QLabel* advice_;
    std::shared_ptr<const Sketch> shown_;
    std::shared_ptr<const Sketch> saved_;  ///< Or as it was opened.
    Bytes lastPeak_;
};

}  // namespace arenascope
