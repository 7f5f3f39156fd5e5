#include "app/panels/tiling_pane.h"

#include <QCheckBox>
#include <QProgressBar>

#include "app/document/wording.h"
#include "core/planning/budget/demand.h"
#include "core/rewrite/choice.h"

namespace arenascope {
namespace {

constexpr int wholeProgress = 100;

QString tilingFigures(const Rewrites& front, const Rewrite& point) {
    const RewriteCosts& before = front.original.costs;
    const RewriteCosts& after = point.costs;
    std::vector<std::string> lines{
        point.tiled != Tiled::No ? fmt::format("{:.1f} % more multiply-adds{}", 100 * after.extraWork,
                                               after.extraTime ? ", " + extraTimeText(*after.extraTime) : "")
                                 : "Not tiled",
        fmt::format("Arena: {} → {}", roundedSize(before.arena), roundedSize(after.arena)),
        fmt::format("{}: {} → {}{}", storageTitle(front.original.plan->schedule.options),
                    roundedSize(before.flash()), roundedSize(after.flash()),
                    after.addedCode > 0_B
                        ? fmt::format(", with about {} of new code", roundedSize(after.addedCode))
                        : ""),
        fmt::format("Operators: {} → {}", groupedDigits(before.operators), groupedDigits(after.operators)),
        fmt::format("Copied in a run: {} → {}", roundedSize(before.copied), roundedSize(after.copied))};
    if (!point.costs.addedOperators.empty()) {
        lines.push_back(
            fmt::format("The firmware must also register {}.", fmt::join(point.costs.addedOperators, ", ")));
    }
    return QString::fromStdString(fmt::to_string(fmt::join(lines, "\n")));
}

}  // namespace

TilingPane::TilingPane(MainWindow& window)
    : document_(window.document()),
      mostWork_(new Chooser("Most extra work")),
      overlap_(new QCheckBox("Also overlap where the kernels allow it")),
      status_(paragraph({}, "small")),
      progress_(new QProgressBar),
      stop_(makeButton("Stop", "link", [this] { job_.cancel(); })),
      chart_(new TradeOffChart),
      size_(plainLabel({}, "title")),
      verdict_(paragraph()),
      figures_(paragraph()),
      apply_(makeButton("Use this model", "primary", [this] { applyPicked(); })) {
    for (const int percent : {5, 10, 25, 50, 100}) {
        mostWork_->addItem(QString("%1 %").arg(percent), percent);
    }
    mostWork_->setCurrentIndex(mostWork_->findData(qRound(100 * Passes().mostExtraWork)));
    layOut();
    window.watchProgress(job_);
    connect(&job_, &Job::failed, status_, &QLabel::setText);
    connect(&job_, &Job::busyChanged, this, [this] {
        progress_->setVisible(job_.busy());
        stop_->setVisible(job_.busy());
    });
    connect(mostWork_, &QComboBox::activated, this, &TilingPane::search);
    connect(overlap_, &QCheckBox::clicked, this, &TilingPane::search);
    connect(chart_, &TradeOffChart::pickChanged, this, &TilingPane::showPicked);
    connect(&document_, &Document::planChanged, this, &TilingPane::followDocument);
    forget();
}

void TilingPane::layOut() {
    setAccessibleName("Tiling");
    status_->setAccessibleName("State of the search");
    progress_->setAccessibleName("Progress of the search");
    progress_->setRange(0, wholeProgress);
    progress_->setTextVisible(false);
    progress_->hide();
    stop_->hide();
    stop_->setToolTip("Ends the search, and shows what it has found");
    QVBoxLayout* top = columnOf({status_}, 4);
    top->insertLayout(
        0,
        rowOf({plainLabel("Most extra work", "muted"), mostWork_, overlap_, nullptr, progress_, stop_}, 12));
    top->setContentsMargins(24, 8, 16, 0);
    QWidget* details = holderOf(columnOf({size_, verdict_, figures_, apply_, nullptr}, 6));
    details->layout()->setContentsMargins(8, 8, 20, 8);
    QHBoxLayout* body = rowOf({chart_, details}, 0);
    body->setStretch(0, 7);
    body->setStretch(1, 3);
    QVBoxLayout* all = columnOf({}, 0);
    all->addLayout(top);
    all->addLayout(body, 1);
    setLayout(all);
    setFocusProxy(chart_);
}

bool TilingPane::showsOnePoint() const {
    return front_ && document_.rewritten() && document_.options().device == searchedOptions_.device &&
           std::ranges::count(front_->choices, document_.model(), &Rewrite::model) > 0;
}

void TilingPane::followDocument() {
    const bool isOtherBudget =
        std::exchange(searchedOptions_.budget, document_.options().budget) != document_.options().budget;
    if (searchedModel_ != document_.originalModel() ||
        (document_.options() != searchedOptions_ && !showsOnePoint()) || (isOtherBudget && !front_)) {
        forget();
    }
    if (front_) {
        showFront();
    }
    if (front_ && isOtherBudget && !showsOnePoint()) {
        isVisible() ? startSearch() : forget();
    } else if (isVisible() && !searchedModel_) {
        search();
    }
}

void TilingPane::showEvent(QShowEvent* /*event*/) {
    if (!searchedModel_) {
        search();
    }
}

void TilingPane::forget() {
    job_.abandon();
    searchedModel_ = nullptr;
    front_ = nullptr;
    chart_->setContent({});
    for (QLabel* label : {status_, size_, verdict_, figures_}) {
        label->clear();
    }
    apply_->hide();
}

void TilingPane::search() {
    forget();
    searchedModel_ = document_.originalModel();
    searchedOptions_ = document_.options();
    if (searchedModel_) {
        startSearch();
    }
}

void TilingPane::startSearch() {
    PlanOptions options = searchedOptions_;
    options.runtime.planner.reset();  // A tiled model brings its own offsets.
    options.runtime.overlap = overlap_->isChecked();
    RewriteGoal goal =
        goalOf(options, {.tile = true, .mostExtraWork = mostWork_->currentData().toInt() / 100.0});
    goal.wantsAllChoices = true;
    status_->setText("Searching for ways to compute the largest layers in strips…");
    progress_->setValue(0);
    job_.start(
        "Searching for tilings",
        [this, options, goal, model = searchedModel_,
         bar = progress_](const std::stop_token& stop) -> Job::Finish {
            const auto report = [bar, stop](double share) {
                QMetaObject::invokeMethod(bar, [bar, stop, share] {
                    bar->setValue(stop.stop_requested() ? bar->value() : qRound(share * wholeProgress));
                });
            };
            const auto front =
                std::make_shared<const Rewrites>(RewriteSearch(model, options, report, stop).find(goal));
            return [this, front, stopped = stop.stop_requested()] {
                front_ = front;
                status_->setText(
                    !front->whyNotTiled.empty()  ? "The model cannot be tiled. " + qText(front->whyNotTiled)
                    : stopped                    ? "The search was stopped, so there may be better choices."
                    : front->choices.size() == 1 ? "No tiling that was tried makes the arena smaller."
                                                 : "Each point is a model with the same results, for the "
                                                   "unmodified runtime. Pick one.");
                showFront();
                chart_->pick(front->chosen);
            };
        });
}

void TilingPane::showFront() {
    TradeOffChart::Content content{.original = front_->original.costs.arena,
                                   .showsTime = front_->best().costs.extraTime.has_value()};
    for (const Rewrite& point : front_->choices) {
        const auto verdict = verdictUnder(point, document_.options().budget);
        content.points.push_back(
            {content.showsTime ? point.costs.extraTime.value_or(0) : point.costs.extraWork, point.costs.arena,
             !verdict                    ? &Theme::accent
             : verdict->fit == Fit::Fits ? &Theme::good
                                         : &Theme::muted});
        if (verdict && verdict->ram && verdict->banks.size() <= 1 && !content.budget) {
            content.budget = verdict->available;
        }
    }
    chart_->setContent(std::move(content));
    showPicked();
}

void TilingPane::showPicked() {
    const Rewrite& point = front_->choices[chart_->picked()];
    const Plan& plan = *point.plan;
    const auto verdict = verdictUnder(point, document_.options().budget);
    size_->setText(hedgeSignOf(plan.certainty()) + bytesText(point.costs.arena));
    verdict_->setText(verdict ? qText(verdict->summary) : QString());
    verdict_->setVisible(verdict.has_value());
    setLook(verdict_, verdict && verdict->fit == Fit::Fits ? "good" : "bad");
    figures_->setText(tilingFigures(*front_, point));
    const bool isOnShow = point.model == document_.model();
    apply_->setText(isOnShow ? "This model is on show" : "Use this model");
    apply_->setEnabled(!isOnShow);
    apply_->show();
}

void TilingPane::applyPicked() {
    document_.useRewrite(front_->choices[chart_->picked()], front_->original.model);
}

}  // namespace arenascope
