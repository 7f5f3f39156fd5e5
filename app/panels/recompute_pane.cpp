#include "app/panels/recompute_pane.h"

#include <QLabel>
#include <QPushButton>

#include "app/document/wording.h"
#include "app/widgets/text.h"
#include "app/widgets/widgets.h"
#include "core/base/text.h"
#include "core/planning/budget/banks.h"
#include "core/planning/options/option.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/runtimes/ideal/work.h"
#include "core/planning/search/plan_model.h"
#include "core/workflows/recomputation_front.h"

namespace arenascope {

RecomputePane::RecomputePane(MainWindow& window)
    : document_(window.document()),
      status_(paragraph({}, "small")),
      chart_(new TradeOffChart),
      size_(plainLabel({}, "title")),
      verdict_(paragraph()),
      figures_(paragraph()),
      apply_(makeButton("Use this plan", "primary", [this] {
          PlanOptions options = document_.options();
          const auto& picked = front_[chart_->picked()]->schedule.options.training;
          options.training.recompute = picked.recompute;
          options.training.recomputeFor = picked.recomputeFor;
          document_.setOptions(options);
      })) {
    setAccessibleName("Recompute");
    chart_->setAccessibleName("RAM against recomputation");
    status_->setAccessibleName("State of the recomputation search");
    status_->setContentsMargins(24, 8, 16, 0);
    QWidget* details = holderOf(columnOf({size_, verdict_, figures_, apply_, nullptr}, 6));
    details->layout()->setContentsMargins(8, 8, 20, 8);
    QHBoxLayout* body = rowOf({chart_, details}, 0);
    body->setStretch(0, 7);
    body->setStretch(1, 3);
    QVBoxLayout* all = columnOf({status_}, 0);
    all->addLayout(body, 1);
    setLayout(all);
    setFocusProxy(chart_);

    window.watchProgress(job_);
    connect(&job_, &Job::failed, status_, &QLabel::setText);
    connect(chart_, &TradeOffChart::pickChanged, this, &RecomputePane::showPicked);
    connect(&document_, &Document::planChanged, this, &RecomputePane::followDocument);
}

void RecomputePane::showEvent(QShowEvent* /*event*/) {
    followDocument();
}

void RecomputePane::followDocument() {
    if (!isVisible() || !document_.model() || !document_.plan() || !document_.plan()->schedule.training) {
        return;
    }
    PlanOptions options = document_.options();
    options.training.recompute = false;
    options.training.recomputeFor.reset();
    if (searchedModel_ == document_.model() && searchedOptions_ == options) {
        return showPicked();
    }
    searchedModel_ = document_.model();
    searchedOptions_ = options;
    front_.clear();
    showFront();
    if (!hasOption(traitsOf(document_.plan()->schedule.options).runtime, optionNamed("recompute"))) {
        job_.abandon();
        status_->setText(
            "This runtime keeps every tensor for the backward pass. Choose the runtime compiled or ideal to "
            "trade work for RAM.");
        return;
    }
    status_->setText("Searching for tensors to drop and compute again…");
    job_.start(
        "Searching for what to recompute",
        [this, options, model = searchedModel_](const std::stop_token& stop) -> Job::Finish {
            return [this, front = recomputationFront(model, options, stop), stopped = stop.stop_requested()] {
                front_ = stopped ? std::vector<PlanPtr>() : front;
                searchedModel_ = stopped ? nullptr : searchedModel_;
                status_->setText(stopped ? "The search was stopped."
                                 : front.size() == 1
                                     ? "Recomputing makes this plan no smaller."
                                     : "Each point is a plan that trains to the same weights. Pick one.");
                showFront();
                const auto fitting =
                    std::ranges::find_if(front_, [](const PlanPtr& plan) { return fitsBudget(*plan); });
                chart_->pick(fitting == front_.end() ? 0
                                                     : static_cast<std::size_t>(fitting - front_.begin()));
            };
        });
}

void RecomputePane::showFront() {
    TradeOffChart::Content content{.originalName = "nothing recomputed"};
    for (const PlanPtr& plan : front_) {
        content.points.push_back({recomputationIn(plan->schedule).extraWork, plan->requiredBytes,
                                  !plan->verdict      ? &Theme::accent
                                  : fitsBudget(*plan) ? &Theme::good
                                                      : &Theme::muted});
        content.original = front_.front()->requiredBytes;
        content.budget = largestBlock(plan->schedule.options.budget);
    }
    chart_->setContent(std::move(content));
    showPicked();
}

void RecomputePane::showPicked() {
    size_->parentWidget()->setVisible(!front_.empty());
    if (front_.empty()) {
        return;
    }
    const Plan& plan = *front_[chart_->picked()];
    const Recomputation again = recomputationIn(plan.schedule);
    size_->setText(bytesText(plan.requiredBytes));
    verdict_->setText(plan.verdict ? qText(plan.verdict->summary) : QString());
    verdict_->setVisible(plan.verdict.has_value());
    setLook(verdict_, fitsBudget(plan) ? "good" : "bad");
    figures_->setText(
        qText(again.operators == 0
                  ? "Nothing is recomputed."
                  : fmt::format("It recomputes {}, for {} more multiply-adds in a training step.",
                                counted(again.operators, "operator"), fractionText(again.extraWork))));
    const bool isOnShow = document_.plan()->schedule.options.training == plan.schedule.options.training;
    apply_->setText(isOnShow ? "This plan is on show" : "Use this plan");
    apply_->setEnabled(!isOnShow);
}

}  // namespace arenascope
