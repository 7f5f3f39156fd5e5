#include "app/views/tables/plan_tables.h"

#include "app/document/wording.h"
#include "app/views/role_colors.h"
#include "app/widgets/theme.h"
#include "core/ir/operator_rules.h"
#include "core/planning/analysis/explain.h"
#include "core/planning/analysis/labels.h"
#include "core/planning/instructions/total_instructions.h"
#include "core/reports/layer_report.h"

namespace arenascope {
namespace {

/// Of a forward kernel; 0 where it is negligible or not known.
std::int64_t multiplyAddsOf(const Schedule& schedule, const Step& step) {
    const Operator* op = step.runsForward() ? schedule.operatorOf(step) : nullptr;
    const OperatorRule* rule = op != nullptr ? ruleFor(op->code) : nullptr;
    if (rule == nullptr || rule->multiplyAdds == nullptr) {
        return 0;
    }
    const Operands operands = operandsOf(schedule.model->graphs[step.graph], *op);
    return std::ranges::any_of(operands.outputs, &Tensor::dynamic) ? 0 : rule->multiplyAdds(operands);
}

/// A column of whole numbers, with an empty cell for a negative one.
TableColumn countColumn(const QString& title, int width, const std::function<std::int64_t(int)>& count,
                        const std::function<QString(std::int64_t)>& spell) {
    return {.title = title,
            .width = width,
            .text = [=](int item) { return count(item) < 0 ? QString() : spell(count(item)); },
            .number = [=](int item) { return static_cast<double>(count(item)); }};
}

/// Puts a column of estimated instructions after the multiply-adds, if the plan has any.
TableContent withInstructions(TableContent table, const Plan& plan,
                              const std::function<std::int64_t(int)>& instructions) {
    if (instructionsOf(plan.schedule) > 0) {
        const auto work = std::ranges::find(table.columns, QString("Multiply-adds"), &TableColumn::title);
        table.columns.insert(work + 1, countColumn("Instr., est.", 96, instructions, [](std::int64_t count) {
                                 return qText(instructionsText(count));
                             }));
    }
    return table;
}

int widthFor(const QString& widest) {
    return 24 + 8 * static_cast<int>(widest.size());
}

/// The labels of what a step reads, or writes: "conv1, ∂conv2".
QString operandLabels(const Plan& plan, StepIndex step, bool written) {
    QStringList keys;
    for (const Operand& operand : plan.schedule.steps[step].operands) {
        if (written ? operand.writes() : operand.reads()) {
            keys << qText(bufferLabel(plan, operand.buffer));
        }
    }
    keys.removeDuplicates();
    return keys.join(", ");
}

QString groupedText(std::int64_t count) {
    return qText(groupedDigits(count));
}

}  // namespace

TableContent bufferTable(const PlanPtr& plan) {
    const auto buffer = [plan](int item) -> const Buffer& { return plan->schedule.buffers[BufferId(item)]; };
    const auto place = [plan, buffer](int item) {
        const Buffer& placed = buffer(item);
        if (!placed.arena.valid()) {
            return placed.storage == Storage::Transient ? "own block" : qText(nameOf(placed.storage));
        }
        return qText(arenaTitle(*plan, placed.arena)) + (placed.pinned ? ", pinned" : "");
    };
    const auto offset = [=](int item) {
        return buffer(item).arena.valid() ? plan->offsets[BufferId(item)].value : -1;
    };
    const auto type = [plan](int item) {
        const Tensor* tensor = plan->schedule.tensorOf(BufferId(item));
        return tensor != nullptr ? qText(typeName(tensor->type)) : QString();
    };
    const auto aliveInStep = [buffer](int item, const QString& filter) {
        bool isNumber = false;
        const StepIndex step(filter.toInt(&isNumber));
        return isNumber ? std::optional(buffer(item).aliveAt(step)) : std::nullopt;
    };
    return {
        .items = plan->schedule.buffers.nextIndex().value,
        .columns = {{"Key", 76, [=](int item) { return qText(buffer(item).key); }},
                    {"Layer", 132, [plan](int item) { return qText(bufferLabel(*plan, BufferId(item))); }},
                    {"Size", 86, [=](int item) { return bufferSizeText(buffer(item)); },
                     [=](int item) { return static_cast<double>(buffer(item).size.value); }},
                    {"Shape", 98, [plan](int item) { return qText(bufferShape(*plan, BufferId(item))); }},
                    {"Type", 64, type},
                    {.title = "Role",
                     .width = 118,
                     .text = [=](int item) { return qText(nameOf(buffer(item).role)); },
                     .swatch = [=](int item) { return colorOf(buffer(item).role); }},
                    countColumn("Offset", widthFor(addressText(plan->totalBytes)), offset,
                                [](std::int64_t value) { return addressText(Bytes(value)); }),
                    {"Alive", widthFor(QString("start %1").arg(plan->schedule.steps.size())),
                     [=](int item) { return lifeText(buffer(item)); },
                     [=](int item) { return buffer(item).first.value; }},
                    {"Arena", 82, place},
                    {"Needed by", 104, [plan](int item) { return qText(heldFor(*plan, BufferId(item))); }},
                    {"Name", 40, [=](int item) { return qText(buffer(item).name); }}},
        .matches = aliveInStep};
}

TableContent findingTable(const PlanPtr& plan) {
    const auto finding = [plan](int item) -> const Finding& {
        return plan->findings[static_cast<std::size_t>(item)];
    };
    const auto color = [finding](int item) {
        const Theme& theme = currentTheme();
        const Level level = finding(item).level;
        return level == Level::Error     ? theme.bad
               : level == Level::Warning ? theme.warning
                                         : theme.tint(theme.muted, 0.5);
    };
    return {.items = static_cast<int>(plan->findings.size()),
            .columns = {{.title = "Level",
                         .width = 100,
                         .text = [=](int item) { return qText(nameOf(finding(item).level)); },
                         .swatch = color},
                        {"Kind", 150, [=](int item) { return qText(nameOf(finding(item).kind)); }},
                        {"What it means", 200, [=](int item) { return adviceText(finding(item).message); }}},
            .whenEmpty = "There is nothing to report about this plan."};
}

TableContent layerTable(const PlanPtr& plan, const std::shared_ptr<const std::vector<Layer>>& layers) {
    const auto layer = [plan, layers](int item) -> const Layer& {
        return (*layers)[static_cast<std::size_t>(item)];
    };
    const auto bytesColumn = [layer](const QString& title, Bytes Layer::*field) {
        return countColumn(
            title, 80, [=](int item) { return (layer(item).*field).value; }, groupedText);
    };
    TableContent table{
        .items = static_cast<int>(layers->size()),
        .columns = {
            countColumn(
                "Op", 50, [=](int item) { return layer(item).op.value; }, groupedText),
            {"Layer", 110,
             [=](int item) {
                 return qText(layer(item).step.valid()
                                  ? plan->labels().ofOperator(plan->schedule.steps[layer(item).step])
                                  : tensorCaption(layer(item).name));
             }},
            {"Type", 160, [=](int item) { return qText(layer(item).type); }},
            {"Output", 100, [=](int item) { return qText(shapesText(layer(item).outputs)); }},
            bytesColumn("Weights", &Layer::weights),
            countColumn(
                "Multiply-adds", 112, [=](int item) { return layer(item).multiplyAdds; }, groupedText),
            bytesColumn("Scratch", &Layer::scratch),
            bytesColumn("Tail", &Layer::tail),
            bytesColumn("Live", &Layer::live),
            {"Types", 70, [=](int item) { return qText(typesText(layer(item))); }},
            {"Inputs", 40, [=](int item) { return qText(shapesText(layer(item).inputs)); }}}};
    return withInstructions(std::move(table), *plan, [layer](int item) { return layer(item).instructions; });
}

TableContent stepTable(const PlanPtr& plan, const std::shared_ptr<const Trace>& trace) {
    const auto step = [plan](int item) -> const Step& { return plan->schedule.steps[StepIndex(item)]; };
    const auto work = [=](int item) {
        const std::int64_t count = multiplyAddsOf(plan->schedule, step(item));
        return count > 0 ? count : -1;
    };
    const auto nanoseconds = [trace](int item) {
        const StepIndex index(item);
        return trace->calls.has(index) && trace->calls[index] > 0 ? trace->times[index].count() : -1;
    };
    const auto phase = [=](int item) {
        const bool called = step(item).graph != plan->schedule.entry;
        return called ? QString("subgraph %1").arg(step(item).graph.value) : qText(nameOf(step(item).phase));
    };
    TableContent table{
        .items = plan->schedule.steps.nextIndex().value,
        .columns = {
            countColumn(
                "Step", 70, [](int item) { return item; }, groupedText),
            {"Name", 100, [=](int item) { return qText(plan->labels().ofStep(step(item))); }},
            {"Phase", 100, phase},
            {"Type", 176, [=](int item) { return qText(step(item).type); }},
            countColumn(
                "Operator", 88, [=](int item) { return step(item).op.value; }, groupedText),
            countColumn(
                "Live", 90, [plan](int item) { return plan->live[StepIndex(item)].value; },
                [](std::int64_t bytes) { return sizeText(Bytes(bytes)); }),
            countColumn("Multiply-adds", 120, work, groupedText),
            countColumn("Time", 90, nanoseconds,
                        [](std::int64_t time) { return groupedText((time + 500) / 1000) + " µs"; }),
            {"Reads", 170, [plan](int item) { return operandLabels(*plan, StepIndex(item), false); }},
            {"Writes", 40, [plan](int item) { return operandLabels(*plan, StepIndex(item), true); }}}};
    return withInstructions(std::move(table), *plan, [step](int item) { return step(item).instructions; });
}

}  // namespace arenascope
