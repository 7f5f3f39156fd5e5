#include "app/frame/status_bar.h"

#include <QProgressBar>

#include "app/document/wording.h"
#include "app/widgets/widgets.h"
#include "core/planning/budget/demand.h"

namespace arenascope {
namespace {

QString factsOf(const Document& document) {
    const PlanPtr plan = document.plan();
    if (!plan) {
        return {};
    }
    QStringList facts{qText(document.path().filename().string())};
    if (document.rewritten()) {
        facts.front() += QString(" (optimized%1%2)")
                             .arg(document.verification().ran ? "" : ", not run",
                                  document.hasUnsavedRewrite() ? ", not saved" : "");
    }
    if (const ModelPtr& model = document.model()) {
        facts << qText(model->package
                           ? counted(std::ssize(model->package->members), "model")
                           : counted(std::ssize(model->graphs[plan->schedule.entry].operators), "operator"))
              << sizeText(flashBytesOf(plan->schedule)) +
                     (hasFlash(plan->schedule.options) ? " of flash" : " file");
    }
    facts << qText(counted(std::ssize(plan->schedule.buffers), "buffer"));
    if (document.placedByHand()) {
        facts << (document.placedByOwnPlanner() ? "placed by your planner" : "placed by hand");
    }
    return facts.join(" · ");
}

}  // namespace

StatusBar::StatusBar(Document& document)
    : facts_(plainLabel()), message_(plainLabel()), progress_(new QWidget), progressLabel_(plainLabel()) {
    setSizeGripEnabled(false);
    facts_->setMinimumWidth(1);  // A long name must not widen the window.
    progressLabel_->setMinimumWidth(1);
    message_->setAccessibleName("Message");
    message_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* bar = new QProgressBar;
    bar->setRange(0, 0);
    bar->setAccessibleName("Progress");
    const auto cancel = [this] {
        if (Job* job = busyJob()) {
            job->cancel();
        }
    };
    progress_->setLayout(rowOf({progressLabel_, bar, makeButton("Cancel", "link", cancel)}));
    progress_->hide();
    addWidget(facts_);
    addWidget(message_, 1);
    addPermanentWidget(progress_);

    // Quick work must not make the bar flicker.
    patience_.setSingleShot(true);
    patience_.setInterval(200);
    connect(&patience_, &QTimer::timeout, this, &StatusBar::showProgress);
    connect(&document, &Document::planChanged, this, [this, &document] {
        facts_->setText(factsOf(document));
        say({});
    });
    connect(&document, &Document::rewriteSaved, this,
            [this, &document] { facts_->setText(factsOf(document)); });
    connect(&document.selection(), &Selection::stepChanged, this, [this] { say({}); });
}

void StatusBar::watch(Job& job) {
    std::erase(jobs_, nullptr);
    jobs_.emplace_back(&job);
    connect(&job, &Job::busyChanged, this, [this] {
        if (busyJob() == nullptr) {
            patience_.stop();
            showProgress();
        } else if (!patience_.isActive()) {
            patience_.start();
        }
    });
}

Job* StatusBar::busyJob() const {
    const auto found =
        std::ranges::find_if(jobs_, [](const QPointer<Job>& job) { return job && job->busy(); });
    return found == jobs_.end() ? nullptr : found->data();
}

void StatusBar::say(const QString& message) {
    message_->setText(message);
    message_->setToolTip(escapedLines({message}));
}

void StatusBar::showProgress() {
    const Job* job = busyJob();
    progress_->setVisible(job != nullptr);
    progressLabel_->setText(job != nullptr ? job->label() + "…" : "");
}

}  // namespace arenascope
