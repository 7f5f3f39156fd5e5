#pragma once

#include <QTimer>

#include "app/frame/lazy_pane.h"
#include "app/views/timeline/timeline_view.h"
#include "core/planning/analysis/replay.h"

class QPushButton;
class QSlider;

namespace arenascope {

/// Shows the plan's planner at work, one decision at a time.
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
    void showMoves(int count);

    std::shared_ptr<const Replay> replay_;
    TimelineView* timeline_;
    QSlider* position_;
    QPushButton* play_;
    QLabel* progress_;
    QLabel* sentence_;
    QTimer beat_;
};

}  // namespace arenascope
