#include "app/panels/replay_pane.h"

#include <QCheckBox>
#include <QSlider>

#include "app/document/wording.h"
#include "app/views/tables/ledger_table.h"
#include "app/widgets/widgets.h"

namespace arenascope {
namespace {

std::vector<Mark> replayMarks(const TimelineScene& scene, const ReplayMove& move) {
    std::vector<Mark> marks;
    if (!scene.regionOf(move.buffer)) {
        return marks;
    }
    for (const RejectedGap<BufferId>& gap : move.rejected) {
        marks.push_back(
            {Mark::Rejected, scene.regionAt(move.buffer, gap.offset), {}, scene.trackOf(move.buffer)});
    }
    marks.push_back({Mark::Proposal, scene.regionAt(move.buffer, move.offset),
                     qText(scene.plan->labels().ofBuffer(move.buffer)) + " goes here",
                     scene.trackOf(move.buffer)});
    return marks;
}

}  // namespace

ReplayPane::ReplayPane(MainWindow& window)
    : LazyPane(window),
      timeline_(new TimelineView(document().selection())),
      lifetimes_(new LifetimeView(document().selection())),
      withLedger_(new QCheckBox("Start with the ledger")),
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
    QHBoxLayout* controls = rowOf({makeButton("Take back", "", [moveBy] { moveBy(-1); }), play_,
                                   next_ = makeButton("Place next", "", [moveBy] { moveBy(1); }), position_,
                                   progress_, withLedger_});
    controls->setStretchFactor(position_, 1);
    QVBoxLayout* top = columnOf({sentence_});
    top->insertLayout(0, controls);
    top->setContentsMargins(24, 10, 16, 0);
    QVBoxLayout* column = columnOf({timeline_, lifetimes_}, 0);
    lifetimes_->setAccessibleName("Arising lifetimes");
    lifetimes_->hide();
    column->insertLayout(0, top);
    column->setStretchFactor(timeline_, 1);
    column->setStretchFactor(lifetimes_, 1);
    setLayout(column);
    setFocusProxy(position_);
    connect(position_, &QSlider::valueChanged, this, &ReplayPane::showPosition);
    connect(withLedger_, &QCheckBox::toggled, this, &ReplayPane::restart);
    connect(&beat_, &QTimer::timeout, this, [this] {
        position_->setValue(position_->value() + 1);
        setPlaying(position_->value() < position_->maximum());
    });
}

void ReplayPane::clear() {
    setPlaying(false);
    replay_ = nullptr;
    timeline_->setScene(nullptr);
    lifetimes_->setScene(nullptr);
    position_->setRange(0, 0);
    progress_->clear();
}

Job::Work ReplayPane::work() {
    return [this, plan = document().plan()](const std::stop_token& stop) -> Job::Finish {
        const auto replay = std::make_shared<const Replay>(replayPlanner(plan->schedule, stop));
        return [this, replay, scene = std::make_shared<const TimelineScene>(replay->plan)] {
            replay_ = replay;
            timeline_->setScene(scene);
            lifetimes_->setScene(scene);
            restart();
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

std::size_t ReplayPane::entriesBeforeMoves() const {
    return withLedger_->isChecked() ? timeline_->scene()->ledger->size() : 0;
}

void ReplayPane::restart() {
    if (replay_) {
        setPlaying(false);
        position_->setRange(0, static_cast<int>(entriesBeforeMoves() + replay_->moves.size()));
        position_->setValue(0);
        showPosition(0);
    }
}

void ReplayPane::showPosition(int position) {
    if (!replay_) {
        return;
    }
    const auto count = static_cast<std::size_t>(position);
    const bool inLedger = withLedger_->isChecked() && count <= entriesBeforeMoves();
    next_->setText(count < entriesBeforeMoves() ? "Next entry" : "Place next");
    timeline_->setVisible(!inLedger);
    lifetimes_->setVisible(inLedger);
    inLedger ? showEntries(count) : showMoves(count - entriesBeforeMoves());
}

void ReplayPane::showEntries(std::size_t count) {
    const TimelineScene& scene = *timeline_->scene();
    const Plan& plan = *scene.plan;
    const auto entries = std::span(*scene.ledger).first(count);
    // A lifetime begins with its claim, and reaches to the present until it is released.
    constexpr double stillOpen = -1;
    IndexedVector<BufferId, double> ends(plan.schedule.buffers.size());
    double now = 1;
    for (const LedgerEntry& entry : entries) {
        now = std::max(now, entry.step.value + 1.0);
        const bool ending =
            entry.kind == LedgerEntry::Release || (entry.kind == LedgerEntry::Use && entry.usesAfter == 0 &&
                                                   entry.step == plan.schedule.buffers[entry.buffer].last);
        ends[entry.buffer] = ending ? entry.step.value + 1 : stillOpen;
    }
    std::ranges::replace(ends, stillOpen, now);
    lifetimes_->editOverlay([&](TimelineOverlay& overlay) {
        overlay.endSoFar = [ends = std::make_shared<const IndexedVector<BufferId, double>>(std::move(ends))](
                               BufferId buffer) { return (*ends)[buffer]; };
    });
    progress_->setText(QString("%1 of %2 entries").arg(count).arg(scene.ledger->size()));
    if (entries.empty()) {
        say("No buffer has a lifetime yet. “Next entry” goes through the runtime's claims and releases, and "
            "then places the buffers.");
        return;
    }
    const LedgerEntry& last = entries.back();
    const std::string author = authorOf(plan, last);
    document().selection().goTo(last.buffer);
    say((last.step.valid() ? qText(fmt::format("Step {}, {}: ", last.step,
                                               plan.labels().ofStep(plan.schedule.steps[last.step])))
                           : "Before the first step: ") +
        ledgerEntryText(plan, last) +
        qText(fmt::format(" ({}){}{}.", causeOf(plan, last), author.empty() ? "" : ", by ", author)));
}

void ReplayPane::showMoves(std::size_t made) {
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
    const QString planner = qText(nameOf(plannerOf(replay_->plan->schedule.options)));
    const QString start =
        document().plan()->schedule.options.runtime.planner
            ? QString("The %1 planner starts with nothing placed.").arg(planner)
            : QString("%1 cannot be replayed, so this is how the %2 planner would do it.")
                  .arg(document().placedByOwnPlanner() ? "Your planner" : "Placing by hand", planner);
    say(last != nullptr
            ? qText(last->sentence)
            : QString(start + " “Place next” shows each decision, with the places that it rejected in red. "
                              "Choose another planner above to watch that one."));
}

}  // namespace arenascope
