#include "core/planning/analysis/parts.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/planning/options/runtime_traits.h"

namespace arenascope {
namespace {

constexpr std::string_view tailTitle = "tail";

/// A cause that one operator alone has is told with that operator.
std::vector<UnplannedPart::Cause> causesOfPart(const OutsidePart& part) {
    std::map<std::string_view, std::vector<const OutsidePart::Entry*>> byCause;
    for (const OutsidePart::Entry& entry : part.entries) {
        byCause[entry.cause.empty() ? entry.label : entry.cause].push_back(&entry);
    }
    std::vector<UnplannedPart::Cause> causes;
    for (const auto& [cause, entries] : byCause) {
        UnplannedPart::Cause& sum = causes.emplace_back();
        std::int64_t operators = 0;
        for (const OutsidePart::Entry* entry : entries) {
            sum.bytes += entry->bytes;
            operators += entry->op.valid() ? 1 : 0;
        }
        sum.text = operators > 1 ? fmt::format("{} ({})", cause, counted(operators, "operator"))
                                 : std::string(entries.size() == 1 ? entries.front()->label : cause);
    }
    std::ranges::stable_sort(causes, std::greater{}, &UnplannedPart::Cause::bytes);
    return causes;
}

}  // namespace

std::vector<UnplannedPart::Cause> UnplannedPart::largestCauses(std::size_t most) const {
    if (causes.size() <= most) {
        return causes;
    }
    std::vector<Cause> largest = causes;
    largest.resize(most - 1);
    Cause rest{fmt::format("{} smaller parts", causes.size() - largest.size())};
    for (const Cause& cause : std::span(causes).subspan(largest.size())) {
        rest.bytes += cause.bytes;
    }
    largest.push_back(std::move(rest));
    return largest;
}

std::string arenaTitle(const Plan& plan, ArenaIndex arena) {
    const bool isHead = traitsOf(plan.schedule.options).hasOneBlock && plan.arenas.size() == 1;
    const std::string& name = plan.schedule.arenas[arena].name;
    const ModelPtr& model = plan.schedule.model;
    for (std::size_t member = 0; model && model->package && member < model->package->members.size();
         ++member) {
        const auto& [own, graph] = model->package->members[member];
        if (name == fmt::format("activations@{}", graph)) {
            return own->name;
        }
    }
    return isHead ? "head" : name;
}

std::vector<UnplannedPart> unplannedParts(const Plan& plan) {
    const bool hasOneBlock = traitsOf(plan.schedule.options).hasOneBlock;
    std::vector<UnplannedPart> parts;
    for (const OutsidePart& part : plan.outside) {
        if (part.bytes > 0_B) {
            parts.push_back({hasOneBlock && part.name == "persistent" ? std::string(tailTitle) : part.name,
                             part.bytes, part.exact, part.why, causesOfPart(part), part.buffers});
        }
    }
    std::ranges::stable_sort(parts, {}, [](const UnplannedPart& part) { return part.name == tailTitle; });
    return parts;
}

}  // namespace arenascope
