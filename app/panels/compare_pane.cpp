#include "app/panels/compare_pane.h"

#include <QtWidgets>

#include "app/document/wording.h"
#include "app/frame/file_dialogs.h"
#include "app/views/tables/differences_table.h"
#include "core/reports/plan_sections.h"

namespace arenascope {
namespace {

QString sideCaption(const char* side, const Plan& plan) {
    return qText(fmt::format("{}: {}{} · {}", side, hedgeOf(plan.certainty()),
                             roundedSize(plan.requiredBytes), setupText(plan.schedule.options)));
}

BufferId partnerOf(const IndexedVector<BufferId, BufferId>& partners, BufferId buffer) {
    return buffer.valid() ? partners[buffer] : buffer;
}

QString baseTitle(const CompareBase& base) {
    if (const auto* runtime = std::get_if<Runtime>(&base)) {
        return qText(nameOf(*runtime)) + " runtime";
    }
    if (const auto* planner = std::get_if<Planner>(&base)) {
        return qText(nameOf(*planner)) + " planner";
    }
    if (const auto* kept = std::get_if<PlanPtr>(&base)) {
        return "kept plan of " + sizeText((*kept)->requiredBytes);
    }
    return qText(std::get<Path>(base).filename().string());
}

QString causesText(const Comparison& comparison) {
    constexpr int mostCauses = 3;
    std::vector<SizeChange> weightiest = comparison.causes;
    std::ranges::stable_sort(weightiest, std::greater{},
                             [](const SizeChange& cause) { return std::abs(cause.growth().value); });
    QStringList causes;
    for (const SizeChange& cause : weightiest) {
        if (cause.growth() != 0_B && causes.size() < mostCauses) {
            causes << qText(cause.name) + (cause.growth() > 0_B ? " +" : " ") + sizeText(cause.growth());
        }
    }
    return causes.isEmpty() ? QString("The same bytes fill both peaks.")
                            : QString("Mostly: " + causes.join(" · "));
}

}  // namespace

ComparePane::ComparePane(MainWindow& window)
    : LazyPane(window),
      chooser_(new Chooser("Base of the comparison")),
      growth_(paragraph()),
      causes_(paragraph()),
      ranking_(rowOf({}, 6)),
      baseCaption_(paragraph({}, "small")),
      openCaption_(paragraph({}, "small")),
      baseView_(new TimelineView(baseSelection_)),
      openView_(new TimelineView(document().selection())),
      differences_(new TableView("Differences")) {
    setAccessibleName("Comparison");
    growth_->setAccessibleName("Growth");
    baseView_->setAccessibleName("Timeline of the base");
    openView_->setAccessibleName("Timeline of the open plan");
    baseView_->linkTo(*openView_);
    QPushButton* keep = makeButton("Keep this plan", "link", [this] { compareWith(document().plan()); });
    keep->setToolTip("Makes the open plan the base. Then change any option to see what that does.");
    QPushButton* other = makeButton("Another file…", "link", [this, &window] {
        if (const auto file = askToOpen(window, "Compare with", planSourceFilter)) {
            compareWith(*file);
        }
    });
    QHBoxLayout* controls = rowOf({plainLabel("Base", "muted"), chooser_, keep, other, growth_});
    controls->setStretchFactor(growth_, 1);
    growth_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    QVBoxLayout* top = columnOf({causes_}, 4);
    top->insertLayout(0, controls);
    top->addWidget(
        holderOf(rowOf({plainLabel("Planners, best first", "muted"), holderOf(ranking_), nullptr})));
    top->setContentsMargins(24, 8, 16, 4);
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setSpacing(0);
    grid->addLayout(top, 0, 0, 1, 2);
    for (int side = 0; const auto& [caption, view] :
                       {std::pair(baseCaption_, baseView_), std::pair(openCaption_, openView_)}) {
        caption->setContentsMargins(24, 0, 8, 0);
        grid->addWidget(caption, 1, side);
        grid->addWidget(view, 2, side);
        grid->setColumnStretch(side++, 1);
    }
    grid->setRowStretch(2, 1);
    setFocusProxy(openView_);
    connect(chooser_, &QComboBox::activated, this, &ComparePane::invalidate);
    connect(&document(), &Document::opened, this, &ComparePane::offerBases);
    linkSelections();
}

// It refers to a member, so it must go before that does.
ComparePane::~ComparePane() {
    delete baseView_;
}

void ComparePane::offerBases() {
    bases_ = usualBases(*document().plan());
    chooser_->clear();
    for (const CompareBase& base : bases_) {
        chooser_->addItem(baseTitle(base));
    }
    invalidate();
}

void ComparePane::compareWith(const CompareBase& base) {
    auto found = std::ranges::find(bases_, base);
    if (found == bases_.end()) {
        found = bases_.insert(found, base);
        chooser_->addItem(baseTitle(base));
    }
    chooser_->setCurrentIndex(static_cast<int>(found - bases_.begin()));
    invalidate();
}

void ComparePane::clear() {
    comparison_ = nullptr;
    baseSelection_.hover({});
    baseSelection_.select({});
    baseSelection_.setStep({});
    baseView_->setScene(nullptr);
    openView_->setScene(document().scene());
    differences_->setContent({});
    growth_->clear();
    clearLayout(ranking_);
    baseCaption_->clear();
    openCaption_->setText(document().plan() ? sideCaption("Open", *document().plan()) : QString());
}

Job::Work ComparePane::work() {
    const CompareBase base =
        bases_.empty() ? CompareBase(document().plan()) : bases_[chooser_->currentIndex()];
    return [this, base, plan = document().plan(), model = document().model(),
            options = document().options()](const std::stop_token& stop) -> Job::Finish {
        const auto scene =
            std::make_shared<const TimelineScene>(planOfBase(base, {plan, model}, options, stop));
        const auto comparison = std::make_shared<const Comparison>(comparePlans(scene->plan, plan));
        return [this, comparison, scene, rows = surveyPlanners(*plan, stop)] {
            showComparison(comparison, scene);
            showRanking(rows);
        };
    };
}

void ComparePane::showRanking(std::vector<SurveyRow> rows) {
    std::ranges::stable_sort(rows, {},
                             [](const SurveyRow& row) { return std::pair(row.errors > 0, row.totalBytes); });
    for (const SurveyRow& row : rows) {
        const Planner planner = row.planner.value_or(Planner::Optimal);
        QPushButton* button = makeButton(
            qText(nameOf(planner)) + " " + sizeText(row.totalBytes) + (row.errors > 0 ? " (errors)" : ""),
            "link", [this, planner] { compareWith(planner); });
        button->setToolTip(escapedLines(
            {"Compare with this planner", "Its arenas take " + qText(exactSize(row.totalBytes))}));
        button->setMinimumWidth(1);
        ranking_->addWidget(button);
    }
}

void ComparePane::showComparison(std::shared_ptr<const Comparison> comparison, const ScenePtr& baseScene) {
    comparison_ = std::move(comparison);
    baseView_->setScene(baseScene);
    baseCaption_->setText(sideCaption("Base", *comparison_->before));
    const Bytes growth = comparison_->required.growth();
    const QString hedge =
        qText(hedgeOf(certaintyOf(comparison_->before->estimated || comparison_->after->estimated)));
    growth_->setText(growth == 0_B ? QString("Both need %1the same").arg(hedge)
                                   : QString("The open plan needs %1%2 %3")
                                         .arg(hedge, sizeText(Bytes(std::abs(growth.value))),
                                              growth > 0_B ? "more" : "less"));
    setLook(growth_, growth > 0_B ? "bad" : "good");
    say(causesText(*comparison_));
    differences_->setContent(differencesTable(comparison_));
    followSelection();
}

void ComparePane::followSelection() {
    if (!comparison_ || linking_) {
        return;
    }
    const QScopedValueRollback noEcho(linking_, true);
    const Selection& open = document().selection();
    baseSelection_.select(partnerOf(comparison_->partnerBefore, open.buffer()));
    baseSelection_.hover(partnerOf(comparison_->partnerBefore, open.hovered()));
    baseSelection_.setStep(
        matchingStep(comparison_->after->schedule, open.step(), comparison_->before->schedule));
}

void ComparePane::linkSelections() {
    Selection& open = document().selection();
    for (const auto changed : {&Selection::bufferChanged, &Selection::stepChanged}) {
        connect(&open, changed, this, &ComparePane::followSelection);
    }
    const auto forward = [this](const Selection& from, auto changed, auto apply) {
        connect(&from, changed, this, [this, apply] {
            if (comparison_ && !linking_) {
                const QScopedValueRollback noEcho(linking_, true);
                apply();
            }
        });
    };
    forward(open, &Selection::hoverChanged,
            [this, &open] { baseSelection_.hover(partnerOf(comparison_->partnerBefore, open.hovered())); });
    forward(baseSelection_, &Selection::hoverChanged,
            [this, &open] { open.hover(partnerOf(comparison_->partnerAfter, baseSelection_.hovered())); });
    forward(baseSelection_, &Selection::bufferChanged,
            [this, &open] { open.select(partnerOf(comparison_->partnerAfter, baseSelection_.buffer())); });
    forward(baseSelection_, &Selection::stepChanged, [this, &open] {
        open.setStep(
            matchingStep(comparison_->before->schedule, baseSelection_.step(), comparison_->after->schedule));
    });
    connect(differences_, &TableView::chosen, this, [this, &open](int item) {
        if (comparison_ && item >= 0) {
            const QScopedValueRollback noEcho(linking_, true);
            baseSelection_.goTo(comparison_->buffers[item].before);
            open.goTo(comparison_->buffers[item].after);
        }
    });
}

}  // namespace arenascope
