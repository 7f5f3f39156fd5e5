#include "app/panels/remedies_panel.h"

#include "app/document/wording.h"
#include "core/planning/budget/verdict.h"
#include "core/planning/options/option_changes.h"
#include "core/planning/options/runtime_traits.h"
#include "core/reports/remedies_section.h"
#include "core/rewrite/choice.h"

namespace arenascope {

RemediesPanel::RemediesPanel(MainWindow& window)
    : document_(window.document()),
      cures_(columnOf({}, 4)),
      cards_(columnOf({}, 7)),
      tilings_(makeButton("Choose a tiling from a chart →", "link", [this] { emit tilingsAsked(); })) {
    body().addLayout(cures_);
    body().addLayout(cards_);
    body().addWidget(tilings_, 0, Qt::AlignLeft);
    window.watch(job_);
    connect(&document_, &Document::planChanged, this, &RemediesPanel::offerSearch);
    connect(&job_, &Job::failed, this, [this] { clearLayout(cards_); });
}

void RemediesPanel::offerCures() {
    clearLayout(cures_);
    QSet<QString> offered;
    for (const Finding& finding : document_.model() ? document_.plan()->findings : std::vector<Finding>()) {
        for (const OptionMention& cure : finding.message.mentions) {
            if (const QString control = controlText(cure); cure.isCure && !offered.contains(control)) {
                offered << control;
                QPushButton* button = makeButton(
                    QString("Mend the %1 with “%2”").arg(qText(nameOf(finding.level)), control), "link",
                    [this, cure] { document_.setOptions(withCure(document_.options(), cure)); });
                button->setToolTip(escapedLines({adviceText(finding.message)}));
                button->setMinimumWidth(1);
                cures_->addWidget(button, 0, Qt::AlignLeft);
            }
        }
    }
}

void RemediesPanel::offerSearch() {
    offerCures();
    job_.abandon();
    searched_ = false;
    clearLayout(cards_);
    const auto verdict = document_.model() ? document_.plan()->verdict : std::nullopt;
    const bool over = verdict && verdict->fit == Fit::Over;
    setVisible(document_.model() != nullptr);
    tilings_->setVisible(document_.model() && traitsOf(document_.plan()->schedule.options).readsOfflinePlan);
    setHeading(over ? "Ways to fit" : "Ways to need less");
    if (over) {
        search();
    } else {
        cards_->addWidget(makeButton("Search for them", "link", [this] { search(); }), 0, Qt::AlignLeft);
    }
}

void RemediesPanel::search() {
    if (std::exchange(searched_, true)) {
        return;
    }
    clearLayout(cards_);
    cards_->addWidget(paragraph("Planning the alternatives…", "small"));
    cards_->addWidget(makeButton("Stop, and show what is found", "link", [this] { job_.cancel(); }), 0,
                      Qt::AlignLeft);
    // A plan that fits needs no remedy, so what could still be saved is found without the budget.
    PlanOptions options = document_.options();
    if (const auto& verdict = document_.plan()->verdict;
        verdict && verdict->fit == Fit::Fits && banksInUse(*verdict).first == 0) {
        options.budget = {};
    }
    job_.start("Searching for ways to need less",
               [this, options, model = document_.model()](const std::stop_token& stop) {
                   return [this, remedies = findRemedies({model}, options, stop)] { showRemedies(remedies); };
               });
}

void RemediesPanel::showRemedies(const Remedies& remedies) {
    clearLayout(cards_);
    if (remedies.floor) {
        cards_->addWidget(paragraph(qText(remedies.conclusion()) + " " + qText(remedies.floor->explanation),
                                    "warningText"));
    } else if (remedies.ranked.empty()) {
        cards_->addWidget(paragraph("Nothing that was tried needs less than this plan.", "small"));
    }
    for (const Remedy& remedy : remedies.ranked) {
        cards_->addWidget(cardOf(remedy));
    }
    if (!remedies.inTheory.empty()) {
        cards_->addWidget(paragraph("In theory only, since no runtime ships with these rules:", "small"));
    }
    for (const Remedy& remedy : remedies.inTheory) {
        cards_->addWidget(cardOf(remedy));
    }
}

QWidget* RemediesPanel::cardOf(const Remedy& remedy) {
    QPushButton* apply = makeButton("Apply", "link", [this, remedy] {
        if (remedy.rewrites.empty()) {
            PlanOptions options = remedy.options;
            options.budget = document_.options().budget;
            document_.setOptions(options);
        } else {
            document_.useRewrite(remedy.rewrites.front().rewrite, document_.model());
        }
    });
    apply->setAccessibleName("Apply: " + qText(remedy.title));
    const auto& verdict = document_.plan()->verdict;
    const bool isUsable =
        traitsOf(remedy.options).ships || !traitsOf(document_.plan()->schedule.options).ships;
    const bool enough = isUsable && (remedy.fits || !verdict || verdict->fit == Fit::Fits);
    auto* grid = new QGridLayout;
    grid->setContentsMargins(12, 8, 9, 7);
    grid->setVerticalSpacing(2);
    grid->setColumnStretch(0, 1);
    grid->addWidget(paragraph(qText(remedy.title), "strong"), 0, 0);
    QLabel* size = plainLabel(hedgeSignOf(remedy.certainty) + sizeText(remedy.requiredBytes),
                              enough ? "good" : "warning");
    size->setContentsMargins(0, 0, 4, 0);
    grid->addWidget(size, 0, 1, Qt::AlignRight | Qt::AlignTop);
    grid->addWidget(
        paragraph(adviceText(remedy.cost) + (remedy.stockRuntime ? "" : " · not on the stock runtime"),
                  "small"),
        1, 0);
    grid->addWidget(apply, 1, 1, Qt::AlignRight | Qt::AlignBottom);
    auto* card = new QFrame;
    card->setLayout(grid);
    card->setToolTip(escapedLines(
        {qText(exactSize(remedy.requiredBytes)), qText(commandsOf(remedy, {document_.path()}).front())}));
    setLook(card, "card");
    return card;
}

}  // namespace arenascope
