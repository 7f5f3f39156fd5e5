#pragma once

#include "app/document/job.h"
#include "app/frame/main_window.h"
#include "app/views/charts/trade_off_chart.h"

class QLabel;
class QPushButton;

namespace arenascope {

/// Lets the user pick what training recomputes, by its RAM and its extra work.
class RecomputePane : public QWidget {
public:
    explicit RecomputePane(MainWindow& window);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void followDocument();
    void showFront();
    void showPicked();

    Document& document_;
    ModelPtr searchedModel_;  ///< Null until a search has started.
    PlanOptions searchedOptions_;
    std::vector<PlanPtr> front_;

    QLabel* status_;
    TradeOffChart* chart_;
    QLabel* size_;
    QLabel* verdict_;
    QLabel* figures_;
    QPushButton* apply_;
    Job job_{Job::OnCancel::Finish};
};

}  // namespace arenascope
