#pragma once

#include <QHBoxLayout>

#include "app/frame/lazy_pane.h"
#include "app/views/timeline/timeline_view.h"
#include "app/widgets/table_view.h"
#include "app/widgets/widgets.h"
#include "core/planning/analysis/comparison.h"
#include "core/workflows/compare.h"
#include "core/workflows/survey.h"

namespace arenascope {

/// The open plan beside a base, on one scale, with linked zoom and selection.
class ComparePane : public LazyPane {
public:
    explicit ComparePane(MainWindow& window);
    ~ComparePane() override;

    void compareWith(const CompareBase& base);

    /// Lists the buffers that differ. Its place is among the window's tables.
    [[nodiscard]] TableView* differences() const { return differences_; }

protected:
    void clear() override;
    [[nodiscard]] Job::Work work() override;
    void say(const QString& message) override { causes_->setText(message); }

private:
    void offerBases();
    void linkSelections();
    void followSelection();
    void showRanking(std::vector<SurveyRow> rows);
    void showComparison(std::shared_ptr<const Comparison> comparison, const ScenePtr& baseScene);

    std::vector<CompareBase> bases_;  ///< One for each entry of the chooser.
    std::shared_ptr<const Comparison> comparison_;
    Selection baseSelection_;
    bool linking_ = false;
    Chooser* chooser_;
    QLabel* growth_;
    QLabel* causes_;
    QHBoxLayout* ranking_;
    QLabel* baseCaption_;
    QLabel* openCaption_;
    TimelineView* baseView_;
    TimelineView* openView_;
    TableView* differences_;
};

}  // namespace arenascope
