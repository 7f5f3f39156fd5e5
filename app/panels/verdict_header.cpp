#include "app/panels/verdict_header.h"

#include "app/document/wording.h"
#include "app/views/headline.h"
#include "app/widgets/canvas.h"
#include "app/widgets/widgets.h"
#include "core/planning/budget/verdict.h"
#include "core/reports/plan_sections.h"

namespace arenascope {
namespace {

class HeadlineView : public Canvas {
public:
    HeadlineView() : Canvas("Bytes required") { setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed); }

    void setPlan(const Plan& plan) {
        headline_.emplace(plan);
        exact_ = qText(exactSize(plan.requiredBytes)) + (plan.estimated ? ", in part an estimate" : "");
        setAccessibleDescription(exact_ + ". " + headline_->meaning + ". " + headline_->parts + ". " +
                                 headline_->health);
        setPreferredSize({headline_->width() + 2, 48});
    }

protected:
    void paint(QPainter& painter, const Theme& theme) override {
        if (headline_) {
            headline_->paint(painter, theme, area());
        }
    }

    [[nodiscard]] QStringList tipAt(QPointF /*point*/) const override {
        return headline_ ? QStringList{exact_, headline_->meaning, headline_->parts, headline_->health}
                         : QStringList();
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
    if (!verdict) {
        if (!plan.hasErrors()) {
            return {};
        }
        const bool refused = plan.findings.front().buffers.empty();
        return {.text = refused ? "the runtime would refuse this model" : "this plan is not safe",
                .offersFindings = true};
    }
    const QString text = qText(verdict->summary);
    switch (verdict->fit) {
        case Fit::Fits: return {text, "good", "goodPill"};
        case Fit::Unknown: return {text, "warning", "warningPill"};
        case Fit::Over: return {.text = text, .offersRemedies = hasModel};
        case Fit::Unsafe: break;
    }
    return {.text = text, .offersFindings = true};
}

Pill pillOf(const Firmware& firmware) {
    const QString all =
        QString("All %1 models: %2").arg(firmware.plans.size()).arg(bytesText(firmware.requiredBytes));
    if (!firmware.verdict) {
        return firmware.hasErrors ? Pill{all + ", with errors"} : Pill{all, "strong", "card"};
    }
    const QString text = all + "; " + qText(firmware.verdict->summary);
    const Fit fit = firmware.verdict->fit;
    return fit == Fit::Fits      ? Pill{text, "good", "goodPill"}
           : fit == Fit::Unknown ? Pill{text, "warning", "warningPill"}
                                 : Pill{text};
}

}  // namespace

VerdictHeader::VerdictHeader(Document& document) {
    auto* headline = new HeadlineView;
    QLabel* text = plainLabel();
    text->setAccessibleName("Verdict");
    QPushButton* remedies = makeButton("Show ways to fit →", "link", [this] { emit remediesAsked(); });
    QPushButton* findings = makeButton("Show why →", "link", [this] { emit findingsAsked(); });
    auto* pill = new QFrame;
    QLabel* budget = plainLabel({}, "small");
    budget->setAccessibleName("Budget and reserve");
    QVBoxLayout* lines = columnOf({budget}, 0);
    lines->insertLayout(0, rowOf({text, nullptr, remedies, findings}, 9));
    lines->setContentsMargins(17, 4, 15, 4);
    pill->setLayout(lines);
    pill->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    QPushButton* save = makeButton("Save the model…", "primary", [this] { emit savingAsked(); });
    for (const auto changed : {&Document::planChanged, &Document::rewriteSaved}) {
        connect(&document, changed, save,
                [save, &document] { save->setVisible(document.hasUnsavedRewrite()); });
    }
    setLayout(rowOf({headline, nullptr, save, pill}, 12));
    layout()->setContentsMargins(24, 4, 20, 0);
    refresh_ = [=, this, &document] {
        if (const PlanPtr plan = document.plan()) {
            const auto& verdict = firmware_ ? firmware_->verdict : plan->verdict;
            const Pill shown = firmware_ ? pillOf(*firmware_) : pillOf(*plan, document.model() != nullptr);
            headline->setPlan(*plan);
            text->setText(shown.text);
            budget->setText(verdict ? qText(budgetText(*verdict)) : QString());
            budget->setVisible(verdict.has_value());
            setLook(text, shown.look);
            setLook(pill, shown.ground);
            remedies->setVisible(shown.offersRemedies);
            findings->setVisible(shown.offersFindings);
            pill->setVisible(!shown.text.isEmpty());
        }
    };
    connect(&document, &Document::planChanged, this, refresh_);
}

void VerdictHeader::setFirmware(FirmwarePtr firmware) {
    firmware_ = std::move(firmware);
    refresh_();
}

}  // namespace arenascope
