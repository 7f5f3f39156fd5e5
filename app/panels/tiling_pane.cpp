#include "app/panels/tiling_pane.h"

#include <QCheckBox>
#include <QProgressBar>

#include "app/document/wording.h"
#include "core/planning/budget/demand.h"

namespace arenascope {
namespace {

constexpr int wholeProgress = 100;

QString tilingFigures(const TilingFront& front, const TilingPoint& point) {
    const ModelFigures& before = front.before;
    const ModelFigures& after = point.figures;
    std::vector<std::string> lines{
        point.isTiled ? fmt::format("{:.1f} % more multiply-adds", 100 * point.extraWork) : "Not tiled",
        fmt::format("Arena: {} → {}", roundedSize(before.arena), roundedSize(after.arena)),
        fmt::format("{}: {} → {}", storageTitle(front.options), roundedSize(before.flash),
                    roundedSize(after.flash)),
        fmt::format("Operators: {} → {}", groupedDigits(before.operators), groupedDigits(after.operators)),
        fmt::format("Copied in a run: {} → {}", roundedSize(before.copied), roundedSize(after.copied))};
    if (!point.addedOperators.empty()) {
        lines.push_back(
            fmt::format("The firmware must also register {}.", fmt::join(point.addedOperators, ", ")));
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
    mostWork_->setCurrentIndex(mostWork_->findData(qRound(100 * TileOptions().mostExtraWork)));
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

PlanOptions TilingPane::optionsToSearch() const {
    PlanOptions options = document_.options();
    options.budget = {};
    return options;
}

bool TilingPane::showsOnePoint() const {
    return front_ && document_.rewritten() && document_.options().device == searchedOptions_.device &&
           std::ranges::any_of(front_->points, [&](const TilingPoint& point) {
               return point.optimization.model == document_.model();
           });
}

std::optional<Verdict> TilingPane::verdictOn(const Plan& plan) const {
    return judge(demandOf(plan), judgedBudget(document_.options()));
}

void TilingPane::followDocument() {
    if (searchedModel_ != document_.originalModel() ||
        (optionsToSearch() != searchedOptions_ && !showsOnePoint())) {
        forget();
    }
    if (front_) {
        showFront();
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
    if (!searchedModel_) {
        return;
    }
    searchedOptions_ = optionsToSearch();
    PlanOptions options = searchedOptions_;
    options.runtime.planner.reset();  // A tiled model brings its own offsets.
    options.runtime.overlap = overlap_->isChecked();
    const TileOptions limits{.mostExtraWork = mostWork_->currentData().toInt() / 100.0};
    status_->setText("Searching for ways to compute the largest layers in strips…");
    progress_->setValue(0);
    job_.start(
        "Searching for tilings",
        [this, options, limits, model = searchedModel_,
         bar = progress_](const std::stop_token& stop) -> Job::Finish {
            const auto report = [bar, stop](double share) {
                QMetaObject::invokeMethod(bar, [bar, stop, share] {
                    bar->setValue(stop.stop_requested() ? bar->value() : qRound(share * wholeProgress));
                });
            };
            const auto front =
                std::make_shared<const TilingFront>(searchTilingFront(model, options, limits, report, stop));
            return [this, front, stopped = stop.stop_requested()] {
                front_ = front;
                status_->setText(
                    !front->refusal.empty()     ? "The model cannot be tiled. " + qText(front->refusal)
                    : stopped                   ? "The search was stopped, so there may be better choices."
                    : front->points.size() == 1 ? "No tiling that was tried makes the arena smaller."
                                                : "Each point is a model with the same results, for the "
                                                  "unmodified runtime. Pick one.");
                showFront();
                const auto fits = [this](const TilingPoint& point) {
                    const auto verdict = verdictOn(*point.optimization.after);
                    return verdict && verdict->fit == Fit::Fits;
                };
                const auto& points = front->points;
                chart_->pick(static_cast<std::size_t>(std::find_if(points.begin(), points.end() - 1, fits) -
                                                      points.begin()));
            };
        });
}

void TilingPane::showFront() {
    TradeOffChart::Content content{.original = front_->before.arena};
    for (const TilingPoint& point : front_->points) {
        const auto verdict = verdictOn(*point.optimization.after);
        content.points.push_back({point.extraWork, point.figures.arena,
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
    const TilingPoint& point = front_->points[chart_->picked()];
    const Plan& plan = *point.optimization.after;
    const auto verdict = verdictOn(plan);
    size_->setText((plan.estimated ? "≈ " : "") + bytesText(point.figures.arena));
    verdict_->setText(verdict ? qText(verdict->summary) : QString());
    verdict_->setVisible(verdict.has_value());
    setLook(verdict_, verdict && verdict->fit == Fit::Fits ? "good" : "bad");
    figures_->setText(tilingFigures(*front_, point));
    const bool isOnShow = point.optimization.model == document_.model();
    apply_->setText(isOnShow ? "This model is on show" : "Use this model");
    apply_->setEnabled(!isOnShow);
    apply_->show();
}

void TilingPane::applyPicked() {
    const Optimization& picked = front_->points[chart_->picked()].optimization;
    PlanOptions options = picked.changesModel() ? picked.after->schedule.options : searchedOptions_;
    options.budget = document_.options().budget;
    document_.useModel(picked.model, options, picked.agreement);
}

}  // namespace arenascope
