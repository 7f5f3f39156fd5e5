#pragma once

#include <QTimer>

#include "app/frame/lazy_pane.h"
#include "app/views/timeline/lifetime_view.h"
#include "app/views/timeline/timeline_view.h"
#include "core/planning/analysis/replay.h"

class QCheckBox;
class QPushButton;
class QSlider;

namespace arenascope {

/// Shows the plan's planner at work, one decision at a time. Before that it can show the lifetimes arise,
/// entry by entry of the ledger.
class ReplayPane : public LazyPane {
public:
    explicit ReplayPane(MainWindow& window);

protected:
    void clear() override;
    [[nodiscard]] Job::Work work() override;
    void say(const QString& message) override;
    void hideEvent(QHideEvent* /*event*/) override { setPlaying(false); }

private:
    void setPlaying(bool playing);
    void restart();
    void showPosition(int position);
    void showEntries(std::size_t count);
    void showMoves(std::size_t made);
    [[nodiscard]] std::size_t entriesBeforeMoves() const;

    std::shared_ptr<const Replay> replay_;
    TimelineView* timeline_;
    LifetimeView* lifetimes_;
    QCheckBox* withLedger_;
    QSlider* position_;
    QPushButton* play_;
    QPushButton* next_ = nullptr;
    QLabel* progress_;
    QLabel* sentence_;
    QTimer beat_;
};

}  // namespace arenascope
