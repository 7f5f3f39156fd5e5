#include "app/panels/verdict_header.h"

#include "app/document/wording.h"
#include "app/views/headline.h"
#include "app/widgets/canvas.h"
#include "app/widgets/widgets.h"
#include "core/planning/verdict.h"
#include "core/reports/plan_sections.h"

namespace arenascope {
namespace {

class HeadlineView : public Canvas {
public:
    HeadlineView() : Canvas("Bytes required") { setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed); }

    void setPlan(const Plan& plan) {
        headline_.emplace(plan);
        exact_ = qText(exactSize(plan.requiredBytes)) + (plan.estimated ? ", in part an estimate" : "");
        setAccessibleDescription(exact_ + ". " + headline_->parts + ". " + headline_->health);
        setPreferredSize({headline_->width() + 2, 48});
    }

protected:
    void paint(QPainter& painter, const Theme& theme) override {
        if (headline_) {
            headline_->paint(painter, theme, area());
        }
    }

    [[nodiscard]] QStringList tipAt(QPointF /*point*/) const override {
        return headline_ ? QStringList{exact_, headline_->parts, headline_->health} : QStringList();
    }

private:
    std::optional<Headline> headline_;
    QString exact_;
};

/// What the pill beside the figure says; it is hidden if that is nothing.
struct Pill {
    QString text;
    const char* look = "bad";
    const char* ground = "badPill";
    bool offersRemedies = false;
    bool offersFindings = false;
};

Pill pillOf(const Plan& plan, bool hasModel) {
    const auto& verdict = plan.verdict;
    if (verdict && verdict->fit == Fit::Over) {
        return {.text = qText(verdict->summary), .offersRemedies = hasModel};
    }
    if (plan.hasErrors()) {
        const bool refused = plan.findings.front().buffers.empty();
        return {.text = refused ? "the runtime would refuse this model" : "this plan is not safe",
                .offersFindings = true};
    }
    if (verdict && verdict->fit == Fit::Fits) {
        return {qText(verdict->summary), "good", "goodPill"};
    }
    return {verdict ? qText(verdict->summary) : "", "warning", "warningPill"};
}

}  // namespace

VerdictHeader::VerdictHeader(Document& document) {
    auto* headline = new HeadlineView;
    QLabel* text = plainLabel();
    text->setAccessibleName("Verdict");
    QPushButton* remedies = makeButton("Show ways to fit →", "link", [this] { emit remediesAsked(); });
    QPushButton* findings = makeButton("Show why →", "link", [this] { emit findingsAsked(); });
    auto* pill = new QFrame;
    pill->setLayout(rowOf({text, remedies, findings}, 18));
    pill->layout()->setContentsMargins(17, 0, 15, 0);
    pill->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    setLayout(rowOf({headline, nullptr, pill}, 12));
    layout()->setContentsMargins(24, 10, 20, 2);
    connect(&document, &Document::planChanged, this, [=, &document] {
        if (const PlanPtr plan = document.plan()) {
            const Pill shown = pillOf(*plan, document.model() != nullptr);
            headline->setPlan(*plan);
            const std::string& board = plan->schedule.options.device.board;
            text->setText(board.empty() || shown.text.isEmpty() ? shown.text
                                                                : qText(board) + ": " + shown.text);
            pill->setToolTip(plan->verdict ? escapedLines({qText(budgetText(*plan->verdict))}) : QString());
            setLook(text, shown.look);
            setLook(pill, shown.ground);
            remedies->setVisible(shown.offersRemedies);
            findings->setVisible(shown.offersFindings);
            pill->setVisible(!shown.text.isEmpty());
        }
    });
}

}  // namespace arenascope
