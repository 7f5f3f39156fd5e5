#include "core/reports/bank_sections.h"

#include <algorithm>

#include "core/planning/budget/demand.h"
#include "core/planning/budget/traffic.h"
#include "core/planning/resource_variables.h"
#include "core/reports/c_start_up.h"
#include "core/reports/c_text.h"

namespace arenascope {
namespace {

/// Null if no bank holds it.
const MemoryUse* bankHolding(const Verdict& verdict, std::string_view piece) {
    const auto found = std::ranges::find_if(
        verdict.banks, [&](const MemoryUse& bank) { return std::ranges::count(bank.holds, piece) > 0; });
    return found == verdict.banks.end() ? nullptr : &*found;
}

PageSection trafficSection(const Plan& plan) {
    const Schedule& schedule = plan.schedule;
    const IndexedVector<ArenaIndex, double> shares = trafficShares(schedule);
    PageSection section{"Buffers by bank",
                        {{"Bank"}, {"Buffers", PageColumn::Right}, {"Traffic", PageColumn::Right}}};
    for (const ArenaIndex arena : shares.indexes()) {
        if (isMadeForBank(schedule, arena)) {
            section.rows.push_back(
                {schedule.arenas[arena].name,
                 groupedDigits(std::ranges::count(schedule.buffers, arena, &Buffer::arena)),
                 fmt::format("{:.1f} %", 100 * shares[arena])});
        }
    }
    if (!section.rows.empty()) {
        section.lines.emplace_back(
            "Traffic is the bytes that the steps read and write, counting each operand once");
    }
    return section;
}

}  // namespace

std::vector<std::string> splitArenaCode(const std::optional<Verdict>& verdict, std::string_view headSize,
                                        std::string_view tailSize, std::span<const std::int64_t> variables) {
    if (!verdict || verdict->lacksRam()) {
        return {};
    }
    const MemoryUse* head = bankHolding(*verdict, headPiece);
    const MemoryUse* tail = bankHolding(*verdict, tailPiece);
    if (head == nullptr || tail == nullptr || head == tail) {
        return {};
    }
    const auto array = [](std::string_view name, std::string_view size, const MemoryUse& bank) {
        return fmt::format("alignas(16) static uint8_t {}[{}] __attribute__((section({})));", name, size,
                           cLiteral("." + bank.name));
    };
    std::vector<std::string> lines = startUpCode("tail, sizeof tail, head, sizeof head", variables);
    lines.insert(lines.begin(), {array(headPiece, headSize, *head), array(tailPiece, tailSize, *tail)});
    return lines;
}

PageSection splitArenaSection(const std::optional<Verdict>& verdict, Bytes headPart, Bytes tailPart,
                              std::span<const std::int64_t> variables) {
    PageSection section{"Splitting the arena", {{"C++"}}};
    for (std::string& line :
         splitArenaCode(verdict, std::to_string(headPart.value), std::to_string(tailPart.value), variables)) {
        section.rows.push_back({std::move(line)});
    }
    if (!section.rows.empty()) {
        section.lines.emplace_back(
            "Use the section names that your linker script has for these banks, and check the addresses in "
            "the map file");
    }
    return section;
}

PageSection banksSection(const Plan& plan) {
    const auto& split = plan.schedule.split;
    return split ? splitArenaSection(plan.verdict, split->headPart(plan.totalBytes), split->tailPart,
                                     std::array{resourceVariablesOf(plan.schedule)})
                 : trafficSection(plan);
}

}  // namespace arenascope
