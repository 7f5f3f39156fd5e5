#include "app/panels/inspector.h"

#include <QPushButton>

#include "app/document/wording.h"
#include "app/widgets/theme_events.h"
#include "core/planning/analysis/explain.h"
#include "core/planning/analysis/labels.h"
#include "core/planning/analysis/use_chain.h"
#include "core/planning/analysis/window_story.h"
#include "core/planning/checking/windows.h"

namespace arenascope {
namespace {

constexpr std::size_t mostInspected = 6;

QWidget* amountRow(const QString& name, const QString& amount, const QStringList& tip,
                   const char* look = "") {
    QLabel* title = paragraph(name, look);
    QHBoxLayout* line = rowOf({title});
    line->addWidget(plainLabel(amount, look), 0, Qt::AlignTop);
    line->setStretch(0, 1);
    QWidget* row = holderOf(line);
    row->setToolTip(escapedLines(tip));
    return row;
}

}  // namespace

Inspector::Inspector(Document& document) : document_(document), lines_(columnOf({}, 5)) {
    setAccessibleName("Explanation");
    lines_->setContentsMargins(0, 15, 0, 14);
    setLayout(lines_);
    Selection& selection = document.selection();
    connect(&selection, &Selection::bufferChanged, this, &Inspector::refresh);
    connect(&themeEvents(), &ThemeEvents::applied, this, &Inspector::refresh);
    connect(&document, &Document::planChanged, this, &Inspector::refresh);
    connect(&document.runner(), &Runner::changed, this, [this, &selection] {
        if (!selection.buffer().valid() || document_.plan()->schedule.buffers[selection.buffer()].window) {
            refresh();
        }
    });
}

void Inspector::refresh() {
    const PlanPtr plan = document_.plan();
    const Selection& selection = document_.selection();
    clearLayout(lines_);
    if (plan && selection.buffer().valid()) {
        explainBuffer(*plan, windowAt(plan->schedule, selection.buffer(), selection.step()));
    } else if (plan && selection.step().valid()) {
        explainStep(*plan, selection.step());
    } else if (plan) {
        explainPlan(*plan);
    }
    // Qt would show them only after the next paint, which flickers.
    for (int index = 0; index < lines_->count(); ++index) {
        lines_->itemAt(index)->widget()->show();
    }
}

void Inspector::addText(const QString& text, const char* look) {
    if (!text.isEmpty()) {
        lines_->addWidget(paragraph(text, look));
    }
}

void Inspector::addHeading(const QString& text) {
    QLabel* heading = plainLabel(text.toUpper(), "heading");
    heading->setContentsMargins(0, lines_->count() == 0 ? 0 : 11, 0, 1);
    lines_->addWidget(heading);
}

QString Inspector::linkTo(BufferId buffer) const {
    return QString("<a href='%1' style='text-decoration:none'>%2</a>")
        .arg(buffer.value)
        .arg(qText(bufferLabel(*document_.plan(), buffer)).toHtmlEscaped());
}

void Inspector::addLinked(const QString& html) {
    QLabel* label = paragraph();
    label->setTextFormat(Qt::RichText);
    label->setText(html);
    label->setTextInteractionFlags(Qt::LinksAccessibleByMouse | Qt::LinksAccessibleByKeyboard);
    Selection& selection = document_.selection();
    const auto bufferOf = [](const QString& link) {
        return link.isEmpty() ? BufferId() : BufferId(link.toInt());
    };
    connect(label, &QLabel::linkHovered, this,
            [=, &selection](const QString& link) { selection.hover(bufferOf(link)); });
    connect(label, &QLabel::linkActivated, this,
            [=, &selection](const QString& link) { selection.goTo(bufferOf(link)); });
    lines_->addWidget(label);
}

void Inspector::explainPlan(const Plan& plan) {
    constexpr std::size_t mostCauses = 4;
    constexpr std::size_t mostExplainedParts = 3;
    addHeading("What the " + bytesText(plan.requiredBytes) + " are");
    for (const ArenaIndex arena : plan.arenas.indexes()) {
        if (const ArenaUsage& usage = plan.arenas[arena]; usage.bytes > 0_B) {
            lines_->addWidget(amountRow(qText(arenaTitle(plan, arena)), sizeText(usage.bytes),
                                        {bytesText(usage.bytes), usage.optimal ? "proved optimal" : ""}));
        }
    }
    const std::vector<UnplannedPart> parts = unplannedParts(plan);
    for (const UnplannedPart& part : parts) {
        lines_->addWidget(amountRow(qText(part.name), hedgeSignOf(part.certainty()) + sizeText(part.bytes),
                                    partLines(part)));
        if (parts.size() > mostExplainedParts) {
            continue;  // The row's tip has the causes.
        }
        for (const auto& [text, bytes] : part.largestCauses(mostCauses)) {
            QWidget* row = amountRow(qText(text), sizeText(bytes), partLines(part), "small");
            row->layout()->setContentsMargins(12, 0, 0, 0);
            lines_->addWidget(row);
        }
    }
    if (plan.hasUnknownSizes) {
        addText("Sizes that are not known before the run come on top.", "warningText");
    }
    if (!plan.schedule.assumptions.empty()) {
        addHeading("Assumptions");
    }
    for (const Sentence& assumption : plan.schedule.assumptions) {
        addText(adviceText(assumption), "small");
    }
}

void Inspector::explainStep(const Plan& plan, StepIndex step) {
    const Schedule& schedule = plan.schedule;
    const Execution* execution = document_.runner().execution();
    addText(QString("Step %1: ").arg(step.value) + qText(plan.labels().ofStep(schedule.steps[step])),
            "title");
    QStringList facts{qText(schedule.stepLabel(step)), sizeText(plan.live[step]) + " live"};
    if (const std::optional<Range>& rows = schedule.steps[step].rows) {
        facts.insert(1, qText(rowsText(*rows)));
    }
    if (execution != nullptr && execution->trace().calls[step] > 1) {
        facts << QString("round %1").arg(execution->trace().calls[step]);
    }
    addText(facts.join(" · "), "small");
    if (schedule.steps[step].graph != schedule.entry) {
        addText(QString("Inside %1. Shift+Right steps over it.")
                    .arg(graphText(schedule, schedule.steps[step].graph)),
                "small");
    }
    for (const bool written : {false, true}) {
        QStringList links;
        for (const Operand& operand : schedule.steps[step].operands) {
            // A step on rows only adds to its output.
            if (written ? operand.writes()
                        : operand.reads() && (operand.port != Port::Output || !schedule.steps[step].rows)) {
                links << linkTo(operand.buffer);
            }
        }
        links.removeDuplicates();
        if (!links.isEmpty()) {
            addLinked((written ? "Writes " : "Reads ") + links.join(", ") + ".");
        }
    }
    if (schedule.steps[step].rows) {
        listWindows(plan, step);
    }
}

void Inspector::listWindows(const Plan& plan, StepIndex step) {
    addHeading("Rows that exist now");
    QStringList lines;
    for (const BufferId window : windowsAlive(plan, step)) {
        const std::string rows = windowText(plan, window);
        const std::string detail =
            fmt::format(" {}, for {}", rows.empty() ? "whole" : rows, heldFor(plan, window));
        lines << linkTo(window) +
                     (plan.schedule.buffers[window].tensor.valid() ? qText(detail).toHtmlEscaped() : "");
    }
    addLinked(lines.join("<br>"));
}

void Inspector::explainBuffer(const Plan& plan, BufferId buffer) {
    const Buffer& explained = plan.schedule.buffers[buffer];
    const std::string label = bufferLabel(plan, buffer);
    addText(qText(label), "title");
    addText((label == explained.key ? "" : qText(explained.key) + " · ") + bufferSummary(plan, buffer),
            "small");
    if (const Tensor* tensor = plan.schedule.tensorOf(buffer)) {
        addText(quantizationText(*tensor), "small");
    }
    if (!explained.name.empty() && label.find(explained.name) == std::string::npos &&
        !explained.name.starts_with(label)) {
        QLabel* name = plainLabel({}, "small");
        name->setText(name->fontMetrics().elidedText(qText(explained.name), Qt::ElideMiddle, width() - 8));
        name->setToolTip(escapedLines({"Name", qText(explained.name)}));
        name->setMinimumWidth(1);
        lines_->addWidget(name);
    }
    std::size_t shown = 0;
    for (const Finding& finding : plan.findings) {
        if (finding.level != Level::Note && std::ranges::count(finding.buffers, buffer) > 0 && ++shown <= 2) {
            addText(adviceText(finding.message), finding.level == Level::Error ? "badText" : "warningText");
        }
    }
    explainUses(plan, buffer);
    if (explained.arena.valid() && !explained.window) {
        explainPlace(plan, buffer);
    }
}

void Inspector::explainPlace(const Plan& plan, BufferId buffer) {
    const Buffer& explained = plan.schedule.buffers[buffer];
    const WhyHere why = whyHere(plan, buffer);
    QString html = "It lies at " + addressText(plan.offsets[buffer]) + (explained.pinned ? ", pinned." : ".");
    if (const BufferId input = plan.overlaps[buffer]; input.valid()) {
        html += QString(
                    " It starts %1 below %2 and grows into it, always behind the rows that the kernel still "
                    "has to read.")
                    .arg(sizeText(plan.offsets[input] - plan.offsets[buffer]), linkTo(input));
    }
    QStringList rejected;
    for (const RejectedGap<BufferId>& gap :
         std::span(why.rejected).last(std::min(why.rejected.size(), mostInspected))) {
        rejected << addressText(gap.offset) + " by " + linkTo(gap.blocker);
    }
    if (why.rejected.size() > mostInspected) {
        rejected << QString("and %1 below those").arg(why.rejected.size() - mostInspected);
    }
    if (!rejected.isEmpty()) {
        html += " Lower places are blocked: " + rejected.join(", ") + ".";
    }
    if (why.freeBelow) {
        html += " It would also fit at " + addressText(*why.freeBelow) + ".";
    }
    addLinked(html);
}

void Inspector::explainUses(const Plan& plan, BufferId buffer) {
    addHeading("Why it lives");
    std::vector<UseLink> chain =
        plan.schedule.buffers[buffer].window ? std::vector<UseLink>() : useChainOf(plan, buffer);
    const std::ptrdiff_t skipped =
        std::max<std::ptrdiff_t>(std::ssize(chain) - static_cast<std::ptrdiff_t>(mostInspected), 0);
    if (skipped > 0) {
        chain.erase(chain.begin() + 2, chain.begin() + 2 + skipped);
    }
    Selection& selection = document_.selection();
    for (const UseLink& link : chain) {
        if (skipped > 0 && &link == &chain[2]) {
            addText(qText(counted(skipped, "further use")), "small");
        }
        QPushButton* go = nameLink(qText(linkText(plan, link)),
                                   [&selection, step = link.step] { selection.setStep(step); });

        lines_->addWidget(holderOf(rowOf(
            {go, nullptr,
             plainLabel(qText(fmt::format("step {} · {}", link.step, usesLeftText(link.usesLeft))), "small")},
            4)));
        addText(qText(link.reason), "small");
    }
    addText(adviceText(whyAliveBesidesUses(plan, buffer)).trimmed());
}

}  // namespace arenascope
