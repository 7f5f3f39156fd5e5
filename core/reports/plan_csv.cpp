#include "core/reports/plan_csv.h"

#include "core/formats/json/json_writer.h"
#include "core/planning/analysis/explain.h"
#include "core/planning/analysis/ledger.h"
#include "core/tables/csv_table.h"

namespace arenascope {

std::string planCsv(const Plan& plan) {
    const auto text = [](std::string_view field) { return csvField(validUtf8(field)); };
    const auto numberIf = [](bool present, auto number) { return present ? fmt::format("{}", number) : ""; };
    std::string csv = "id,key,name,role,subgraph,arena,offset,size,first,last,alias_of,why\n";
    for (const BufferId id : plan.schedule.buffers.indexes()) {
        const Buffer& buffer = plan.schedule.buffers[id];
        const bool placed = buffer.arena.valid();
        csv += fmt::format(
            "{},{},{},{},{},{},{},{},{},{},{},{}\n", id, text(buffer.key), text(buffer.name),
            nameOf(buffer.role), buffer.graph, placed ? text(plan.schedule.arenas[buffer.arena].name) : "",
            numberIf(placed, plan.offsets[id]), numberIf(buffer.storage != Storage::Dynamic, buffer.size),
            buffer.first, buffer.last, numberIf(buffer.aliasOf().valid(), buffer.aliasOf()),
            text(whyAlive(plan, id)));
    }
    return csv;
}

std::string ledgerCsv(const Plan& plan) {
    const auto text = [](std::string_view field) { return csvField(validUtf8(field)); };
    std::string csv =
        "step,step_label,event,key,label,arena,offset,size,uses_before,uses_after,cause,made_by\n";
    for (const LedgerEntry& entry : ledgerOf(plan)) {
        if (entry.kind != LedgerEntry::Claim && entry.kind != LedgerEntry::Release) {
            continue;
        }
        const Buffer& buffer = plan.schedule.buffers[entry.buffer];
        csv += fmt::format(
            "{},{},{},{},{},{},{},{},{},{},{},{}\n", entry.step.value,
            entry.step.valid() ? text(plan.labels().ofStep(plan.schedule.steps[entry.step])) : "",
            nameOf(entry.kind), text(buffer.key), text(plan.labels().ofBuffer(entry.buffer)),
            text(plan.schedule.arenas[buffer.arena].name), plan.offsets[entry.buffer], buffer.size,
            entry.usesBefore, entry.usesAfter, text(causeOf(plan, entry)), text(authorOf(plan, entry)));
    }
    return csv;
}

}  // namespace arenascope
