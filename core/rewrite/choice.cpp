#include "core/rewrite/choice.h"

#include "core/planning/budget/banks.h"
#include "core/planning/budget/demand.h"

namespace arenascope {

namespace {

bool hasEnoughRam(const std::optional<Verdict>& verdict) {
    return verdict && verdict->ram && verdict->ram->state == Fit::Fits;
}

}  // namespace

std::optional<Verdict> verdictUnder(const Rewrite& rewrite, const BudgetOptions& budget) {
    PlanOptions options = rewrite.plan->schedule.options;
    options.budget = withAddedCode(budget, options.device, rewrite.costs.addedCode);
    return judge(demandOf(*rewrite.plan), judgedBudget(options));
}

std::pair<std::size_t, std::size_t> banksInUse(const Verdict& verdict) {
    std::pair<std::size_t, std::size_t> used;
    for (std::size_t bank = 0; bank < verdict.banks.size(); ++bank) {
        const std::vector<std::string>& holds = verdict.banks[bank].holds;
        used.first = std::ranges::count(holds, "model") < std::ssize(holds) ? bank : used.first;
        used.second = std::ranges::count(holds, headPiece) > 0 ? bank : used.second;
    }
    return used;
}

bool hasAllTheRamItWants(const std::optional<Verdict>& verdict) {
    return hasEnoughRam(verdict) && banksInUse(*verdict).first == 0;
}

Bytes ramOf(const Rewrite& rewrite, const BudgetOptions& budget) {
    return rewrite.plan->requiredBytes + (bankOfModel(budget) ? rewrite.model->fileBytes() : 0_B);
}

std::size_t chosenFor(std::span<const Rewrite> rewrites, const BudgetOptions& budget) {
    const auto rankOf = [&](const Rewrite& rewrite) {
        const std::optional<Verdict> verdict = verdictUnder(rewrite, budget);
        const bool isEnough = hasEnoughRam(verdict);
        return std::tuple(!isEnough, verdict && verdict->lacksFlash() && (isEnough || !budget.limitsRam()),
                          isEnough ? banksInUse(*verdict) : std::pair<std::size_t, std::size_t>(),
                          isEnough ? 0_B : ramOf(rewrite, budget));
    };
    return static_cast<std::size_t>(std::ranges::min_element(rewrites, {}, rankOf) - rewrites.begin());
}

}  // namespace arenascope
