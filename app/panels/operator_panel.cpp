#include "app/panels/operator_panel.h"

#include "app/document/wording.h"
#include "app/widgets/theme.h"
#include "app/widgets/theme_events.h"
#include "core/model_file/option_text.h"
#include "core/planning/analysis/labels.h"

namespace arenascope {
namespace {

/// A concatenation may have thousands.
constexpr std::size_t mostListedOperands = 24;

StepIndex inspectedStep(const Plan& plan, const Selection& selection) {
    const BufferId buffer = selection.buffer();
    if (!buffer.valid()) {
        return selection.step();
    }
    return plan.uses[buffer].empty() ? StepIndex() : plan.uses[buffer].front();
}

QString factRow(const QString& name, QStringList lines) {
    lines.removeAll(QString());
    for (QString& line : lines) {
        line = line.toHtmlEscaped();
    }
    return QString("<tr><td style='color:%1; padding-right:10px; white-space:nowrap'>%2</td><td>%3</td></tr>")
        .arg(currentTheme().muted.name(), name.toHtmlEscaped(), lines.join("<br>"));
}

/// The values of a short constant, such as a shape or the sizes of a padding.
QString smallConstantText(const Tensor& tensor) {
    constexpr std::int64_t mostValues = 8;
    if (tensor.type != ElementType::Int32 || tensor.encoded || tensor.quantization.present() ||
        tensor.elements() > mostValues || Bytes(tensor.data.size()) != tensor.size() || tensor.data.empty()) {
        return {};
    }
    Shape values(static_cast<std::size_t>(tensor.elements()));
    std::memcpy(values.data(), tensor.data.data(), tensor.data.size());
    return "= " + qText(shapeText(values));
}

QString operandRows(const Graph& graph, std::span<const TensorIndex> operands, const QString& kind) {
    QString rows;
    for (int slot = 0;
         const TensorIndex index : operands.first(std::min(operands.size(), mostListedOperands))) {
        const QString title = operands.size() == 1 ? kind : QString("%1 %2").arg(kind).arg(slot++);
        if (!index.valid()) {
            continue;
        }
        const Tensor& tensor = graph.tensors[index];
        const QString what =
            tensor.isConstant() ? "constant, " + sizeText(tensor.size()) : qText(tensorCaption(tensor.name));
        rows += factRow(title, {QString("t%1 · ").arg(index.value) + what, qText(tensor.description()),
                                smallConstantText(tensor), quantizationText(tensor)});
    }
    if (operands.size() > mostListedOperands) {
        rows += factRow({}, {QString("and %1 more").arg(operands.size() - mostListedOperands)});
    }
    return rows;
}

QString operatorFacts(const Graph& graph, const Operator& op) {
    QString rows;
    for (const auto& [name, value] : optionTexts(op)) {
        rows += factRow(qText(name), {qText(value)});
    }
    return "<table cellspacing='0' cellpadding='1'>" + rows + operandRows(graph, op.inputs, "input") +
           operandRows(graph, op.outputs, "output") + "</table>";
}

}  // namespace

Section* makeOperatorPanel(Document& document) {
    auto* panel = new Section;
    QLabel* facts = paragraph({}, "facts");
    facts->setTextFormat(Qt::RichText);
    facts->setAccessibleName("Operator");
    panel->body().addWidget(facts);
    const auto refresh = [panel, facts, &document] {
        const PlanPtr plan = document.plan();
        const StepIndex index = plan ? inspectedStep(*plan, document.selection()) : StepIndex();
        const Operator* op = index.valid() ? plan->schedule.operatorOf(plan->schedule.steps[index]) : nullptr;
        panel->setVisible(op != nullptr);
        if (op != nullptr) {
            const Step& step = plan->schedule.steps[index];
            panel->setHeading(qText(operatorLabel(*plan->schedule.model, step.graph, step.op)));
            facts->setText(operatorFacts(plan->schedule.model->graphs[step.graph], *op));
        }
    };
    QObject::connect(&document, &Document::planChanged, panel, refresh);
    QObject::connect(&themeEvents(), &ThemeEvents::applied, panel, refresh);
    for (const auto changed : {&Selection::bufferChanged, &Selection::stepChanged}) {
        QObject::connect(&document.selection(), changed, panel, refresh);
    }
    return panel;
}

}  // namespace arenascope
