#include "app/panels/tokens_pane.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

#include "app/document/wording.h"
#include "app/frame/main_window.h"
#include "app/widgets/text.h"
#include "app/widgets/widgets.h"

namespace arenascope {
namespace {

QString captionOfPhase(const DecoderPhase& phase) {
    const Plan& plan = *phase.plan;
    return qText(phase.title()) + ": " + sizeText(plan.requiredBytes) + ", of which arenas " +
           sizeText(plan.totalBytes) +
           (plan.verdict ? QString(" · " + qText(plan.verdict->summary)) : QString());
}

}  // namespace

bool runsTokens(Document& document) {
    return document.model() && document.scene()->hasCache && !document.runner().setup().setInputs &&
           !TokenFeed::refusalOf(document.plan()->schedule);
}

void followCache(PlanView& view, Document& document) {
    const auto follow = [&view, &document] {
        view.editOverlay([&](TimelineOverlay& overlay) {
            overlay.cachedTokens =
                runsTokens(document) ? std::optional(document.runner().setup().position) : std::nullopt;
        });
    };
    QObject::connect(&document, &Document::planChanged, &view, follow);
    QObject::connect(&document.runner(), &Runner::changed, &view, follow);
}

TokensPane::TokensPane(MainWindow& window)
    : LazyPane(window),
      prompt_(new QLineEdit("1")),
      tokens_(paragraph()),
      openCaption_(paragraph({}, "strong")),
      otherCaption_(paragraph({}, "strong")),
      openView_(new TimelineView(document().selection())),
      otherView_(new TimelineView(otherSelection_)) {
    setAccessibleName("Tokens");
    prompt_->setAccessibleName("Prompt");
    prompt_->setToolTip("The numbers of the first tokens. Press Enter to read them.");
    prompt_->setMaximumWidth(220);
    tokens_->setAccessibleName("Tokens so far");
    openView_->setAccessibleName("Timeline of the open phase");
    otherView_->setAccessibleName("Timeline of the other phase");
    Runner& runner = document().runner();
    controls_ =
        holderOf(rowOf({plainLabel("Prompt", "muted"), prompt_,
                        makeButton("Next token", "primary", [&runner] { runner.beginNextRun(); }),
                        makeButton("16 more", "", [&runner] { runner.beginNextRun(16); }),
                        makeButton("Start again", "link", [&runner] { runner.resetState(); }), nullptr}));
    const auto column = [](QLabel* caption, TimelineView* view) {
        caption->setContentsMargins(22, 4, 8, 0);
        QVBoxLayout* layout = columnOf({caption, view}, 0);
        layout->setStretch(1, 1);
        return holderOf(layout);
    };
    phases_ = rowOf({column(otherCaption_, otherView_), column(openCaption_, openView_)}, 0);
    phases_->setStretch(0, 1);
    phases_->setStretch(1, 1);
    QVBoxLayout* top = columnOf({controls_, tokens_}, 4);
    top->setContentsMargins(22, 8, 16, 0);
    QVBoxLayout* all = columnOf({holderOf(top)}, 2);
    all->addLayout(phases_, 1);
    setLayout(all);
    setFocusProxy(openView_);

    followCache(*openView_, document());
    connect(&runner, &Runner::changed, this, &TokensPane::showTokens);
    connect(prompt_, &QLineEdit::returnPressed, this, [this, &window, &runner] {
        window.attempt([&] {
            const std::vector<std::int32_t> prompt = parseTokens(prompt_->text().toStdString());
            runner.editSetup([&](RunSetup& setup) { setup = {.tokens = prompt}; });
            runner.beginNextRun(static_cast<std::int32_t>(prompt.size()));
        });
    });
}

void TokensPane::clear() {
    openView_->setScene(nullptr);
    otherView_->setScene(nullptr);
}

void TokensPane::say(const QString& message) {
    openCaption_->setText(message);
}

Job::Work TokensPane::work() {
    return [this, scene = document().scene()](const std::stop_token& stop) -> Job::Finish {
        const std::vector<DecoderPhase> phases = phasesOf(scene->plan, stop);
        if (phases.empty()) {
            return [] {};
        }
        const DecoderPhase open = *std::ranges::find(phases, scene->plan, &DecoderPhase::plan);
        const DecoderPhase other = open.tokens == 1 ? phases.front() : phases.back();
        return [this, open, other, scene,
                otherScene =
                    other.plan == open.plan ? nullptr : std::make_shared<const TimelineScene>(other.plan)] {
            openView_->setScene(scene);
            otherView_->setScene(otherScene);
            otherView_->parentWidget()->setVisible(otherScene != nullptr);
            phases_->setDirection(other.tokens > open.tokens ? QBoxLayout::LeftToRight
                                                             : QBoxLayout::RightToLeft);
            otherCaption_->setText(captionOfPhase(other));
            say(captionOfPhase(open) + (otherScene || open.tokens > 1
                                            ? ""
                                            : ". The file has no prefill, so a prompt takes the same."));
            showTokens();
        };
    };
}

void TokensPane::showTokens() {
    if (!isVisible() || !document().model()) {
        return;
    }
    const Schedule& schedule = document().plan()->schedule;
    const std::optional<Sentence> refusal = TokenFeed::refusalOf(schedule);
    controls_->setEnabled(!refusal);
    if (refusal) {
        return tokens_->setText("This plan cannot run token by token: " + adviceText(*refusal) + ".");
    }
    constexpr std::int32_t mostShown = 24;
    const RunSetup& setup = document().runner().setup();
    const auto read = std::span(setup.tokens).first(setup.position).last(std::min(setup.position, mostShown));
    tokens_->setText(
        qText(fmt::format("The cache holds {} of {}{}{}{}. This run takes token {}.", setup.position,
                          counted(decoderOf(schedule.model->graphs[schedule.entry])->context, "token"),
                          read.empty() ? "" : ": ", setup.position > mostShown ? "… " : "",
                          fmt::join(read, " "), setup.tokens[setup.position])));
}

}  // namespace arenascope
