#include "core/workflows/remedies/remedies.h"

#include <algorithm>

#include "core/ir/ruled_out.h"
#include "core/planning/checking/kernel_overlaps.h"
#include "core/planning/options/option_changes.h"
#include "core/planning/options/option_flags.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/runtimes/option_rules.h"
#include "core/planning/search/plan_model.h"
#include "core/rewrite/choice.h"
#include "core/workflows/firmware/open_firmware.h"
#include "core/workflows/remedies/remedy_list.h"

namespace arenascope {
namespace {

constexpr const char* sameResult = "same result";
constexpr const char* costOfInputRows = "the firmware hands over each row when it is asked";

void proposeSettings(RemedyList& list, const RuntimeTraits& runtime) {
    const auto propose = [&](const Proposal& proposal, const std::function<void(PlanOptions&)>& change) {
        PlanOptions options = list.options();
        change(options);
        if (options != list.options()) {
            list.offer(proposal, options);
        }
    };

    for (const Planner planner : runtime.ships ? runtime.stockPlanners : std::vector{runtime.ownPlanner}) {
        propose({fmt::format("Use the {} planner", nameOf(planner)), sameResult}, [&](PlanOptions& options) {
            options.runtime.planner = planner;
            options.runtime.overlap = options.runtime.overlap && !runtime.ships;
        });
    }
    propose({"Use the linear executor", "same result, one operator at a time"},
            [](PlanOptions& options) { options.runtime.executor = Executor::Linear; });
    if (hasOption(runtime.runtime, optionNamed("map-weights"))) {
        propose({"Map the weights from the file",
                 "same result; set USE_MMAPED_DATA=1, and a run may wait for the storage", Sacrifice::Care},
                [](PlanOptions& options) { options.runtime.mapsWeights = true; });
    }
    propose({"Let a run overwrite its inputs", "same result; fill the inputs again before each run",
             Sacrifice::Care},
            [](PlanOptions& options) { options.runtime.keepInput = false; });
    if (hasOption(runtime.runtime, optionNamed("input-rows"))) {
        propose(
            {"Take the input row by row", sentence("{}; {}", sameResult, costOfInputRows), Sacrifice::Care},
            [](PlanOptions& options) { options.runtime.inputRows = true; });
    }
    if (!runtime.ships) {
        propose({"Let outputs overlap their inputs", costOfOverlaps(list.options()), Sacrifice::Care},
                [](PlanOptions& options) {
                    options.runtime.overlap = true;
                    options.runtime.planner = Planner::Optimal;
                });
    }
}

void proposeSmallerBatch(RemedyList& list) {
    const PlanOptions& given = list.options();
    const std::int32_t step = given.training.microBatch.value_or(1);
    const auto smaller = static_cast<std::size_t>(given.shapes.batch.value_or(1) / step - 1);
    const PlanPtr plan = list.lastThatFits(smaller, [&](std::size_t index) {
        PlanOptions options = given;
        options.shapes.batch = static_cast<std::int32_t>(index + 1) * step;
        return options;
    });
    if (plan) {
        const bool trains = given.training.mode == Mode::Training;
        list.offer(
            {fmt::format("Use a batch of {}", plan->schedule.options.shapes.batch.value_or(1)),
             trains ? "noisier gradients; the learning rate may need tuning" : "same results, in more runs",
             trains ? Sacrifice::Convergence : Sacrifice::Throughput},
            plan);
    }
}

std::string costOfSwitching(const RuntimeTraits& runtime, bool trains) {
    if (!runtime.ships) {
        return sameResult;
    }
    if (runtime.generatesCode) {
        return fmt::format("{}; the firmware calls a generated program in place of an interpreter",
                           trains ? "Keras's optimizer formulas" : sameResult);
    }
    return fmt::format(
        "{}{}",
        trains ? "another runtime, with its own optimizer formulas" : "same result on another runtime",
        runtime.needsOperatingSystem ? "; it needs Linux, so not on a microcontroller" : "");
}

void proposeOtherRuntimes(RemedyList& list) {
    const bool trains = list.options().training.mode == Mode::Training;
    for (const RuntimeTraits& other : allRuntimes()) {
        if (other.runtime == list.options().runtime.name ||
            std::ranges::any_of(list.models(),
                                [&](const ModelPtr& model) {
                                    return std::ranges::count(other.formats, model->format) == 0;
                                }) ||
            (other.needsOperatingSystem && list.options().device.resolved().isMicrocontroller)) {
            continue;
        }

        PlanOptions options = onRuntime(list.options(), other.runtime);
        if (options.runtime.keepInput != list.options().runtime.keepInput ||
            options.runtime.scratch != list.options().runtime.scratch ||
            options.training.trainableOps != list.options().training.trainableOps) {
            continue;  // It cannot do the same job.
        }
        options.runtime.overlap = options.runtime.overlap && !other.ships;
        const std::string title =
            other.generatesCode
                ? "Compile it to C"
                : fmt::format("{} {}", other.ships ? "Switch to" : "Plan as", nameOf(other.runtime));
        const FirmwarePtr tried =
            list.offer({title, costOfSwitching(other, trains), Sacrifice::AnotherRuntime}, options);
        if (other.generatesCode && !trains && tried && !tried->fits()) {
            options.runtime.inputRows = true;
            list.offer(
                {title + ", with the input by rows",
                 sentence("{}, and {}", costOfSwitching(other, trains), "hands it each row when it is asked"),
                 Sacrifice::AnotherRuntime, 1},
                options);
        }
        if (!other.ships && !trains && tried && !tried->fits()) {
            options.runtime.overlap = true;
            list.offer(
                {title + ", with overlaps", costOfOverlaps(list.options()), Sacrifice::AnotherRuntime, 1},
                options);
        }
    }
}

}  // namespace

Sentence costOfOverlaps(const PlanOptions& options) {
    return sentence("same result on {} only{}", overlapRulesOf(options.device.resolved()).name,
                    options.device.cpu ? "" : sentence("; name your device with {}", mention("cpu")));
}

std::string_view Remedies::conclusion() const {
    if (floor && floor->plan->hasUnknownSizes) {
        return "Nothing is sure to fit.";
    }
    return std::ranges::any_of(ranked, &Remedy::fits) ? "Nothing fits unless the network changes."
                                                      : "Nothing fits.";
}

Remedies findRemedies(const std::vector<ModelPtr>& models, const PlanOptions& options,
                      const std::stop_token& stop) {
    RemedyList list(models, planFirmware(models, options, stop), stop);
    const std::optional<LongestInput> longest = proposeLongestInput(list);
    const auto finish = [&] {
        Remedies remedies = std::move(list).finish();
        remedies.longest = longest;
        return remedies;
    };
    if (list.given().fits()) {
        if (list.given().verdict->ram && !hasAllTheRamItWants(list.given().verdict)) {
            proposeRewrites(list);
        }
        return finish();
    }
    proposeSettings(list, traitsOf(list.options()));
    proposeRewrites(list);
    proposeOtherRuntimes(list);
    // These change a network, or what it is used for, and the options would change all the models alike.
    if (models.size() == 1) {
        proposeSmallerBatch(list);
        options.training.mode == Mode::Training ? proposeTrainingRemedies(list) : proposeNetworkChanges(list);
    }
    return finish();
}

}  // namespace arenascope
