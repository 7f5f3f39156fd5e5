#pragma once

#include "app/frame/main_window.h"
#include "app/views/charts/trade_off_chart.h"
#include "app/widgets/widgets.h"
#include "core/rewrite/rewrite_search.h"

class QCheckBox;
class QProgressBar;

namespace arenascope {

/// Searches for tilings of the open file, and lets the user pick one by its arena and its extra work. The
/// choices stay while one of them is on show. After a change of the budget they stay until the search has
/// looked for a better one.
class TilingPane : public QWidget {
public:
    explicit TilingPane(MainWindow& window);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void layOut();
    void followDocument();
    void forget();
    void search();
    void startSearch();
    void showFront();
    void showPicked();
    void applyPicked();

    [[nodiscard]] bool showsOnePoint() const;

    Document& document_;
    ModelPtr searchedModel_;  ///< Null until a search has started.
    PlanOptions searchedOptions_;
    std::shared_ptr<const Rewrites> front_;
    Chooser* mostWork_;
    QCheckBox* overlap_;
    QLabel* status_;
    QProgressBar* progress_;
    QPushButton* stop_;
    TradeOffChart* chart_;
    QLabel* size_;
    QLabel* verdict_;
    QLabel* figures_;
    QPushButton* apply_;
    Job job_{Job::OnCancel::Finish};
};

}  // namespace arenascope
