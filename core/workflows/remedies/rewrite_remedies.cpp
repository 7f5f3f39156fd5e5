#include "core/ir/float_ends.h"
#include "core/ir/ruled_out.h"
#include "core/planning/budget/banks.h"
#include "core/planning/options/runtime_traits.h"
#include "core/rewrite/choice.h"
#include "core/workflows/remedies/combination.h"
#include "core/workflows/remedies/remedy_list.h"

namespace arenascope {

namespace {

/// Of the model that tiling slows down most, if all have an estimate.
std::string timeOfTiling(const Combination& combination) {
    double most = -1;
    for (const RewriteStep& step : combination.steps) {
        if (!step.rewrite.costs.extraTime) {
            return {};
        }
        most = std::max(most, *step.rewrite.costs.extraTime);
    }
    return ", " + extraTimeText(most);
}

std::string costOfOperators(const std::set<std::string>& added, const Firmware& given) {
    const Bytes code = addedCodeOf(given.operators, added, given.options);
    return added.empty()
               ? ""
               : fmt::format("; register {}{}", fmt::join(added, ", "),
                             code > 0_B ? fmt::format(" (about {} of code)", roundedSize(code)) : "");
}

Proposal proposalOf(const Combination& combination, const Firmware& given) {
    const PlanOptions& options = given.options;
    Passes used;
    bool overlaps = false;
    double extraWork = 0;
    std::set<std::string> added;
    for (const RewriteStep& step : combination.steps) {
        used.int8Ends = used.int8Ends || step.passes.int8Ends;
        used.simplify = used.simplify || step.passes.simplify;
        used.strip = used.strip || step.passes.strip;
        used.tile = used.tile || step.rewrite.tiled != Tiled::No;
        overlaps = overlaps || step.options.runtime.overlap;
        extraWork = std::max(extraWork, step.rewrite.costs.extraWork);
        added.insert(step.rewrite.costs.addedOperators.begin(), step.rewrite.costs.addedOperators.end());
    }
    const std::string_view subject = combination.steps.size() > 1 ? "the models" : "the model";
    Proposal proposal{combination.steps.empty() ? "Allocate the models in another order"
                      : used.tile               ? fmt::format("Tile {}", subject)
                      : used.simplify           ? fmt::format("Simplify {}", subject)
                      : traitsOf(options).readsOfflinePlan
                          ? fmt::format("Write a better plan into {}", subject)
                          : "Reorder the operators",
                      overlaps ? costOfOverlaps(options) : "same result",
                      used.int8Ends ? Sacrifice::Conversion
                      : used.tile   ? Sacrifice::Work
                      : overlaps    ? Sacrifice::Care
                                    : Sacrifice::Nothing,
                      (overlaps && (used.tile || used.int8Ends) ? 0.5 : 0) + extraWork / 2};
    proposal.title += fmt::format("{}{}{}", overlaps ? ", with overlaps" : "",
                                  used.int8Ends ? ", with int8 inputs and outputs" : "",
                                  !used.strip                    ? ""
                                  : combination.steps.size() > 1 ? ", and strip them"
                                                                 : ", and strip it");
    proposal.cost += fmt::format(
        "{}{}{}{}",
        used.tile ? fmt::format(", {:.1f} % more multiply-adds{}", 100 * extraWork, timeOfTiling(combination))
                  : "",
        costOfOperators(added, given), used.int8Ends ? "; the firmware then quantises the inputs" : "",
        used.strip ? "; the file loses its names" : "");
    return proposal;
}

/// Offers one combination of passes after another.
class RewriteLadder {
public:
    explicit RewriteLadder(RemedyList& list)
        : list_(list), combiner_(list.models(), list.given(), list.stop()) {}

    void climb() {
        const bool hasFloatEnds = std::ranges::any_of(list_.given().plans, [](const PlanPtr& plan) {
            return !floatEndsOf(plan->schedule.model->graphs[plan->schedule.entry]).empty();
        });
        for (const bool int8Ends : hasFloatEnds ? std::vector{false, true} : std::vector{false}) {
            for (const bool overlap : {false, true}) {
                offer({.int8Ends = int8Ends}, overlap);
                offer({.int8Ends = int8Ends, .simplify = true}, overlap);
            }
            // Each search for tilings takes seconds, so after the first, one runs only if a budget calls for
            // it.
            for (const bool overlap : {false, true}) {
                if ((!int8Ends && !overlap) ||
                    (list_.options().budget.limitsRam() && !(int8Ends ? anyIsEnough_ : tilingIsEnough_))) {
                    tilingIsEnough_ = offer({.int8Ends = int8Ends, .tile = true}, overlap);
                }
            }
        }
    }

private:
    /// Whether it leaves nothing to wish for.
    bool offer(Passes passes, bool overlap) {
        if (list_.stop().stop_requested()) {
            return false;
        }
        try {
            Combination best = combiner_.bestWith(passes, overlap);
            const auto& verdict = best.firmware.verdict;
            if (verdict &&
                (verdict->lacksFlash() || (verdict->lacksRam() && bankOfModel(list_.options().budget))) &&
                traitsOf(list_.options()).ignoresNames) {
                passes.strip = true;
                best = orElse(best, [&] { return combiner_.bestWith(passes, overlap); });
            }
            if (Remedy* remedy = best.steps.empty() && best.order.empty()
                                     ? nullptr
                                     : list_.offer(proposalOf(best, list_.given()), best.firmware)) {
                remedy->rewrites = best.steps;
                remedy->order = best.order;
            }
            const bool isEnough = hasAllTheRamItWants(best.firmware.verdict);
            anyIsEnough_ = anyIsEnough_ || (isEnough && best.firmware.fits());
            return isEnough;
        } catch (const RuledOut&) {
            return false;  // What `optimize` refuses is no remedy.
        }
    }

    static Combination orElse(const Combination& fallback, const std::function<Combination()>& wanted) {
        try {
            return wanted();
        } catch (const RuledOut&) {
            return fallback;
        }
    }

    RemedyList& list_;
    Combiner combiner_;
    bool tilingIsEnough_ = false;
    bool anyIsEnough_ = false;
};

}  // namespace

void proposeRewrites(RemedyList& list) {
    try {
        RewriteLadder(list).climb();
    } catch (const RuledOut&) {
        return;  // No file can be written for these options, such as other shapes than the file's.
    }
}

}  // namespace arenascope
