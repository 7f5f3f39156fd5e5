#include "app/panels/replay_pane.h"

#include <QSlider>

#include "app/document/wording.h"
#include "app/widgets/widgets.h"

namespace arenascope {
namespace {

std::vector<Mark> replayMarks(const TimelineScene& scene, const ReplayMove& move) {
    std::vector<Mark> marks;
    if (!scene.regionOf(move.buffer)) {
        return marks;
    }
    for (const RejectedGap<BufferId>& gap : move.rejected) {
        marks.push_back({Mark::Rejected, scene.regionAt(move.buffer, gap.offset), {}});
    }
    marks.push_back({Mark::Proposal, scene.regionAt(move.buffer, move.offset),
                     qText(scene.plan->schedule.buffers[move.buffer].key) + " goes here"});
    return marks;
}

}  // namespace

ReplayPane::ReplayPane(MainWindow& window)
    : LazyPane(window),
      timeline_(new TimelineView(document().selection())),
      position_(new QSlider(Qt::Horizontal)),
      play_(makeButton("Play", "primary", [this] { setPlaying(!beat_.isActive()); })),
      progress_(plainLabel({}, "muted")),
      sentence_(paragraph()) {
    setAccessibleName("Replay");
    timeline_->setAccessibleName("Replay timeline");
    position_->setAccessibleName("Decisions made");
    sentence_->setAccessibleName("The planner's reason");
    sentence_->setAlignment(Qt::AlignTop);
    sentence_->setMinimumHeight(2 * fontMetrics().lineSpacing() + 4);
    const auto moveBy = [this](int moves) {
        setPlaying(false);
        position_->setValue(position_->value() + moves);
    };
    QHBoxLayout* controls =
        rowOf({makeButton("Take back", "", [moveBy] { moveBy(-1); }), play_,
               makeButton("Place next", "", [moveBy] { moveBy(1); }), position_, progress_});
    controls->setStretchFactor(position_, 1);
    QVBoxLayout* top = columnOf({sentence_});
    top->insertLayout(0, controls);
    top->setContentsMargins(24, 10, 16, 0);
    QVBoxLayout* column = columnOf({timeline_}, 0);
    column->insertLayout(0, top);
    column->setStretchFactor(timeline_, 1);
    setLayout(column);
    setFocusProxy(position_);
    connect(position_, &QSlider::valueChanged, this, &ReplayPane::showMoves);
    connect(&beat_, &QTimer::timeout, this, [this] {
        position_->setValue(position_->value() + 1);
        setPlaying(position_->value() < position_->maximum());
    });
}

void ReplayPane::clear() {
    setPlaying(false);
    replay_ = nullptr;
    timeline_->setScene(nullptr);
    position_->setRange(0, 0);
    progress_->clear();
}

Job::Work ReplayPane::work() {
    return [this, plan = document().plan()](const std::stop_token& stop) -> Job::Finish {
        const auto replay = std::make_shared<const Replay>(replayPlanner(plan->schedule, stop));
        return [this, replay, scene = std::make_shared<const TimelineScene>(replay->plan)] {
            replay_ = replay;
            timeline_->setScene(scene);
            position_->setRange(0, static_cast<int>(replay->moves.size()));
            showMoves(0);
        };
    };
}

void ReplayPane::say(const QString& message) {
    sentence_->setText(message);
}

void ReplayPane::setPlaying(bool playing) {
    // Slow enough to read for a few buffers, and half a minute for many.
    const int milliseconds = std::clamp(30'000 / std::max(position_->maximum(), 1), 15, 1500);
    if (playing && position_->value() == position_->maximum()) {
        position_->setValue(0);
    }
    playing ? beat_.start(milliseconds) : beat_.stop();
    play_->setText(playing ? "Pause" : "Play");
}

void ReplayPane::showMoves(int count) {
    if (!replay_) {
        return;
    }
    const auto made = static_cast<std::size_t>(count);
    const ReplayMove* last = made == 0 ? nullptr : &replay_->moves[made - 1];
    timeline_->editOverlay([&](TimelineOverlay& overlay) {
        overlay.shown = [replay = replay_, made](BufferId buffer) {
            return replay->placedAfter[buffer] <= made;
        };
        overlay.marks = last != nullptr ? replayMarks(*timeline_->scene(), *last) : std::vector<Mark>{};
    });
    progress_->setText(QString("%1 of %2 placed · %3 so far")
                           .arg(made)
                           .arg(replay_->moves.size())
                           .arg(sizeText(last != nullptr ? last->totalBytes : 0_B)));
    const Planner planner = replay_->plan->schedule.options.runtime.planner.value_or(Planner::Optimal);
    say(last != nullptr ? qText(last->sentence)
                        : QString("The %1 planner starts with nothing placed. “Place next” shows each "
                                  "decision, with the places "
                                  "that it rejected in red. Choose another planner above to watch that one.")
                              .arg(qText(nameOf(planner))));
}

}  // namespace arenascope
