#include "app/views/tables/ledger_table.h"

#include "app/views/role_colors.h"
#include "app/widgets/text.h"
#include "core/planning/analysis/parts.h"

namespace arenascope {

namespace {

QString ledgerKindText(LedgerEntry::Kind kind) {
    return (kind == LedgerEntry::Claim     ? "+ "
            : kind == LedgerEntry::Release ? "− "
                                           : "· ") +
           qText(nameOf(kind));
}

}  // namespace

QString ledgerEntryText(const Plan& plan, const LedgerEntry& entry) {
    return ledgerKindText(entry.kind) + " " + qText(plan.labels().ofBuffer(entry.buffer));
}

TableContent ledgerTable(const PlanPtr& plan, const LedgerPtr& ledger) {
    const auto entry = [ledger](int item) -> const LedgerEntry& {
        return (*ledger)[static_cast<std::size_t>(item)];
    };
    const auto buffer = [plan, entry](int item) -> const Buffer& {
        return plan->schedule.buffers[entry(item).buffer];
    };
    const auto step = [plan, entry](int item) {
        const StepIndex index = entry(item).step;
        return index.valid()
                   ? qText(fmt::format("{} {}", index, plan->labels().ofStep(plan->schedule.steps[index])))
                   : "start";
    };
    const auto place = [=](int item) {
        return buffer(item).arena.valid() ? QString(qText(arenaTitle(*plan, buffer(item).arena)) + " " +
                                                    addressText(plan->offsets[entry(item).buffer]))
                                          : QString();
    };
    const auto isOfStep = [entry](int item, const QString& filter) {
        bool isNumber = false;
        const StepIndex wanted(filter.toInt(&isNumber));
        return isNumber ? std::optional(entry(item).step == wanted) : std::nullopt;
    };
    return {.items = static_cast<int>(ledger->size()),
            .columns = {{"No.", 56, [](int item) { return QString::number(item + 1); },
                         [](int item) { return item; }},
                        {"Step", 110, step},
                        {"Event", 80, [=](int item) { return ledgerKindText(entry(item).kind); }},
                        {.title = "Buffer",
                         .width = 130,
                         .text = [=](int item) { return qText(plan->labels().ofBuffer(entry(item).buffer)); },
                         .swatch = [=](int item) { return colorOf(buffer(item).role); }},
                        {"Cause", 150, [=](int item) { return qText(causeOf(*plan, entry(item))); }},
                        {"Place", 130, place},
                        {"Made by", 100, [=](int item) { return qText(authorOf(*plan, entry(item))); }}},
            .matches = isOfStep};
}

}  // namespace arenascope
