#include "core/workflows/remedies/remedy_list.h"

#include <algorithm>
#include <fmt/format.h>

#include "core/planning/analysis/explain.h"
#include "core/planning/analysis/labels.h"
#include "core/planning/analysis/parts.h"
#include "core/planning/budget/banks.h"
#include "core/planning/options/option_flags.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/search/plan_model.h"

namespace arenascope {
namespace {

constexpr std::size_t namedInFloor = 4;

Floor floorOf(const PlanPtr& plan, const std::string& title) {
    const Schedule& schedule = plan->schedule;
    Floor floor{.plan = plan, .step = plan->peakStep};
    floor.explanation = fmt::format("The smallest plan found{} needs {}.",
                                    title.empty() ? "" : " (" + title + ")", exactSize(plan->requiredBytes));
    if (plan->verdict && plan->verdict->lacksFlash()) {
        floor.explanation =
            fmt::format("The model is {} too large for the flash: it needs fewer or narrower weights. {}",
                        roundedSize(0_B - plan->verdict->flash->headroom()), floor.explanation);
    }
    if (schedule.steps.has(floor.step)) {
        for (const Share& share : whatFills(*plan, floor.step)) {
            floor.buffers.insert(floor.buffers.end(), share.buffers.begin(), share.buffers.end());
        }
        std::ranges::stable_sort(floor.buffers, std::greater{},
                                 [&](BufferId id) { return schedule.buffers[id].size; });
        std::vector<std::string> largest(std::min(floor.buffers.size(), namedInFloor));
        std::ranges::transform(
            std::span(floor.buffers).first(largest.size()), largest.begin(), [&](BufferId id) {
                const Buffer& buffer = schedule.buffers[id];
                const std::string label = bufferLabel(*plan, id);
                return fmt::format("{} ({}{}, {})", label, label == buffer.key ? "" : buffer.key + ", ",
                                   nameOf(buffer.role), roundedSize(buffer.size));
            });
        if (floor.buffers.size() > largest.size()) {
            largest.push_back(fmt::format("and {} more", floor.buffers.size() - largest.size()));
        }
        floor.explanation +=
            fmt::format(" Step {}, {}, holds {} at once: {}.", floor.step, schedule.stepLabel(floor.step),
                        roundedSize(plan->live[floor.step]), fmt::join(largest, ", "));
    }
    if (const auto parts = unplannedParts(*plan);
        !parts.empty() && traitsOf(schedule.options).needsOperatingSystem) {
        const UnplannedPart& largest = *std::ranges::max_element(parts, {}, &UnplannedPart::bytes);
        floor.explanation += fmt::format(" The rest of the heap takes {}, and its largest part is {} ({}).",
                                         roundedSize(plan->requiredBytes - plan->totalBytes), largest.name,
                                         roundedSize(largest.bytes));
    } else if (!parts.empty()) {
        floor.explanation += fmt::format(" The runtime needs another {} for itself.",
                                         roundedSize(plan->requiredBytes - plan->totalBytes));
    }
    if (plan->hasUnknownSizes) {
        floor.explanation += " Buffers whose sizes are not known need memory on top of that.";
    }
    return floor;
}

}  // namespace

RemedyList::RemedyList(ModelPtr model, PlanPtr given, std::stop_token stop)
    : model_(std::move(model)), given_(std::move(given)), stop_(std::move(stop)), smallest_(given_) {}

PlanPtr RemedyList::plan(const PlanOptions& options) const {
    if (options == this->options()) {
        return given_;
    }
    return stop_.stop_requested() ? nullptr : tryPlan(model_, options, stop_);
}

PlanPtr RemedyList::lastThatFits(std::size_t count,
                                 const std::function<PlanOptions(std::size_t)>& optionsAt) const {
    const Bytes available = largestBlock(options().budget).value_or(0_B);
    // A plan can take a second. So the search starts from the top if little is missing, and plans nothing
    // twice.
    const double missing = 1 - static_cast<double>(available.value) /
                                   static_cast<double>(std::max(given_->requiredBytes, 1_B).value);
    auto stride =
        static_cast<std::size_t>(std::clamp(missing, 0.0, 1.0) * static_cast<double>(count) / 4) + 1;
    std::map<std::size_t, PlanPtr> known;
    const auto planAt = [&](std::size_t index) {
        return known.contains(index) ? known[index] : known[index] = plan(optionsAt(index));
    };
    std::size_t low = 0;
    for (std::size_t high = options().budget.limitsRam() ? count : 0; low < high;
         stride = std::min(4 * stride, count)) {
        const std::size_t middle = std::max((low + high) / 2, high - std::min(stride, high));
        if (const PlanPtr tried = planAt(middle); tried && tried->requiredBytes <= available) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    // A plan that is small enough may have a fault that a smaller one lacks.
    constexpr int mostRetreats = 16;
    for (int retreats = 0; low > 1 && retreats < mostRetreats; --low, ++retreats) {
        if (PlanPtr tried = planAt(low - 1); tried && fitsBudget(*tried)) {
            return tried;
        }
    }
    return count > 0 ? planAt(0) : nullptr;
}

Remedy* RemedyList::offer(const Proposal& proposal, const PlanPtr& plan) {
    if (!plan || plan->hasErrors() || (plan->requiredBytes >= given_->requiredBytes && !fitsBudget(*plan))) {
        return nullptr;
    }
    const PlanOptions& options = plan->schedule.options;
    // With the same size on the same runtime, the earlier and simpler remedy does as well.
    if (std::ranges::any_of(entries_, [&](const Entry& entry) {
            return entry.remedy.requiredBytes == plan->requiredBytes &&
                   entry.remedy.options.runtime.name == options.runtime.name &&
                   entry.proposal.sacrifice <= proposal.sacrifice && entry.proposal.share <= proposal.share;
        })) {
        return nullptr;
    }
    if (plan->requiredBytes < smallest_->requiredBytes && isUsable(options) &&
        proposal.sacrifice < Sacrifice::Conversion) {
        smallest_ = plan;
        smallestTitle_ = proposal.title;
    }
    entries_.push_back({proposal,
                        {.title = proposal.title,
                         .cost = proposal.cost,
                         .requiredBytes = plan->requiredBytes,
                         .estimated = plan->estimated,
                         .fits = fitsBudget(*plan),
                         .undecided = plan->verdict && plan->verdict->fit == Fit::Unknown,
                         .stockRuntime = isStock(options),
                         .choosesOperators = proposal.choosesOperators,
                         .options = options,
                         .flags = flagsOf(options)}});
    return &entries_.back().remedy;
}

bool RemedyList::isUsable(const PlanOptions& proposed) const {
    return traitsOf(proposed).ships || !traitsOf(options()).ships;
}

bool RemedyList::fitsOnSameRuntime() const {
    return std::ranges::any_of(entries_, [&](const Entry& entry) {
        return entry.remedy.fits && entry.remedy.options.runtime.name == options().runtime.name;
    });
}

Remedies RemedyList::finish() && {
    // Whoever starts from a stock runtime can ship only what a stock runtime does.
    const bool wantsStock = isStock(options());
    std::ranges::stable_sort(entries_, {}, [&](const Entry& entry) {
        const Remedy& remedy = entry.remedy;
        return std::tuple(!remedy.fits, remedy.fits ? 0_B : remedy.requiredBytes,
                          wantsStock && !remedy.stockRuntime, entry.proposal.sacrifice, entry.proposal.share);
    });
    Remedies remedies{.plan = given_};
    for (const Entry& entry : entries_) {
        (isUsable(entry.remedy.options) ? remedies.ranked : remedies.inTheory).push_back(entry.remedy);
    }
    std::ranges::stable_sort(remedies.inTheory, {}, &Remedy::requiredBytes);
    const auto fitsAsItIs = [&](const Remedy& remedy) {
        return remedy.fits && remedy.options.whatIf == options().whatIf;
    };
    if (given_->verdict && std::ranges::none_of(remedies.ranked, fitsAsItIs)) {
        remedies.floor = floorOf(smallest_, smallestTitle_);
    }
    return remedies;
}

}  // namespace arenascope
