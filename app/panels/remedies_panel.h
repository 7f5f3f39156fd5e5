#pragma once

#include "app/frame/main_window.h"
#include "app/widgets/widgets.h"
#include "core/workflows/remedies/remedies.h"

namespace arenascope {

/// Ways to need less memory, each applied with one click. It searches by itself if the plan is over budget.
class RemediesPanel : public Section {
    Q_OBJECT

public:
    explicit RemediesPanel(MainWindow& window);

    /// Does nothing if this plan's remedies are on show, or on their way.
    void search();

signals:
    void tilingsAsked();

private:
    void offerSearch();
    void offerCures();
    void showRemedies(const Remedies& remedies);
    QWidget* cardOf(const Remedy& remedy);

    Document& document_;
    QVBoxLayout* cures_;
    QVBoxLayout* cards_;
    bool searched_ = false;
    QPushButton* tilings_;
    Job job_{Job::OnCancel::Finish};
};

}  // namespace arenascope
