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
#include "core/rewrite/choice.h"

namespace arenascope {
namespace {

constexpr std::size_t namedInFloor = 4;

Floor floorOf(const Firmware& firmware, const std::string& title) {
    const PlanPtr& plan = firmware.plans[firmware.decidingModel()];
    const Schedule& schedule = plan->schedule;
    Floor floor{.plan = plan, .step = plan->peakStep};
    floor.explanation =
        fmt::format("The smallest plan found{} needs {}.", title.empty() ? "" : " (" + title + ")",
                    exactSize(firmware.requiredBytes));
    if (!firmware.sole()) {
        floor.explanation += fmt::format(" {} sets the size.", firmware.nameOf(firmware.decidingModel()));
    }
    if (firmware.verdict && firmware.verdict->lacksFlash()) {
        floor.explanation =
            fmt::format("The model is {} too large for the flash: it needs fewer or narrower weights. {}",
                        roundedSize(0_B - firmware.verdict->flash->headroom()), floor.explanation);
    }
    if (schedule.steps.has(floor.step)) {
        for (const PeakShare& share : whatFills(*plan, floor.step)) {
            floor.buffers.insert(floor.buffers.end(), share.buffers.begin(), share.buffers.end());
        }
        std::erase_if(floor.buffers, [&](BufferId id) { return !schedule.buffers[id].arena.valid(); });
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

PlanPtr lastMultipleThatFits(std::int32_t step, std::int32_t limit,
                             const std::function<PlanPtr(std::int32_t)>& planWith) {
    // Where even the least does not fit, one plan says so.
    if (const PlanPtr least = step < limit ? planWith(step) : nullptr; least && !fitsBudget(*least)) {
        return nullptr;
    }
    constexpr std::int32_t mostRetreats = 64;
    PlanPtr best;
    for (std::int32_t low = 1, high = (limit - 1) / step; low <= high;) {
        const std::int32_t middle = (low + high + 1) / 2;
        std::int32_t tried = middle + 1;
        PlanPtr plan;
        while (!plan && --tried >= std::max(low, middle - mostRetreats)) {
            plan = planWith(tried * step);
        }
        if (plan && !fitsBudget(*plan)) {
            high = tried - 1;
        } else {
            best = plan ? plan : best;
            low = middle + 1;
        }
    }
    return best;
}

RemedyList::RemedyList(std::vector<ModelPtr> models, Firmware given, std::stop_token stop)
    : models_(std::move(models)),
      given_(std::make_shared<const Firmware>(std::move(given))),
      stop_(std::move(stop)),
      smallest_(*given_) {}

PlanPtr RemedyList::plan(const PlanOptions& options) const {
    if (options == this->options()) {
        return given_->sole();
    }
    return stop_.stop_requested() ? nullptr : tryPlan(model(), options, stop_);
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

Remedy* RemedyList::offer(const Proposal& proposal, const Firmware& firmware) {
    const bool helps = given_->fits()
                           ? firmware.fits() && banksInUse(*firmware.verdict) < banksInUse(*given_->verdict)
                           : firmware.fits() || firmware.requiredBytes < given_->requiredBytes;
    const PlanOptions& options = firmware.options;
    // With the same size on the same runtime, the earlier and simpler remedy does as well.
    if (firmware.hasErrors || !helps || std::ranges::any_of(entries_, [&](const Entry& entry) {
            return entry.remedy.requiredBytes == firmware.requiredBytes &&
                   entry.remedy.fits == firmware.fits() &&
                   entry.remedy.options.runtime.name == options.runtime.name &&
                   entry.proposal.sacrifice <= proposal.sacrifice && entry.proposal.share <= proposal.share;
        })) {
        return nullptr;
    }
    if (std::pair(firmware.requiredBytes, firmware.flashBytes) <
            std::pair(smallest_.requiredBytes, smallest_.flashBytes) &&
        isUsable(options) && options.whatIf == this->options().whatIf) {
        smallest_ = firmware;
        smallestTitle_ = proposal.title;
    }
    entries_.push_back({proposal,
                        {.title = proposal.title,
                         .cost = proposal.cost,
                         .requiredBytes = firmware.requiredBytes,
                         .certainty = firmware.certainty(),
                         .fits = firmware.fits(),
                         .undecided = firmware.verdict && firmware.verdict->fit == Fit::Unknown,
                         .stockRuntime = isStock(options),
                         .choosesOperators = proposal.choosesOperators,
                         .options = options}});
    return &entries_.back().remedy;
}

void RemedyList::offer(const Proposal& proposal, const PlanPtr& plan) {
    if (plan && !plan->hasErrors()) {
        offer(proposal, firmwareOf(plan));
    }
}

FirmwarePtr RemedyList::offer(const Proposal& proposal, const PlanOptions& options) {
    PlanOptions ofEach = options;
    ofEach.budget = models_.size() == 1 ? options.budget : BudgetOptions();
    std::vector<PlanPtr> plans;
    for (const ModelPtr& model : models_) {
        if (!plans.emplace_back(stop_.stop_requested() ? nullptr : tryPlan(model, ofEach, stop_))) {
            return nullptr;
        }
    }
    auto firmware = std::make_shared<const Firmware>(makeFirmware(std::move(plans), options.budget));
    offer(proposal, *firmware);
    return firmware;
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
    Remedies remedies{.given = given_};
    for (const Entry& entry : entries_) {
        (isUsable(entry.remedy.options) ? remedies.ranked : remedies.inTheory).push_back(entry.remedy);
    }
    std::ranges::stable_sort(remedies.inTheory, {}, &Remedy::requiredBytes);
    const auto fitsAsItIs = [&](const Remedy& remedy) {
        return remedy.fits && remedy.options.whatIf == options().whatIf;
    };
    if (given_->verdict && !given_->fits() && std::ranges::none_of(remedies.ranked, fitsAsItIs)) {
        remedies.floor = floorOf(smallest_, smallestTitle_);
    }
    return remedies;
}

}  // namespace arenascope
