#include "core/workflows/remedies/remedies.h"

#include <algorithm>

#include "core/ir/ruled_out.h"
#include "core/planning/checking/kernel_overlaps.h"
#include "core/planning/options/option_changes.h"
#include "core/planning/options/option_flags.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/runtimes/option_rules.h"
#include "core/planning/search/plan_model.h"
#include "core/workflows/optimize.h"
#include "core/workflows/remedies/remedy_list.h"

namespace arenascope {
namespace {

constexpr const char* sameResult = "same result";

void proposeRewriting(RemedyList& list, const RuntimeTraits& runtime) {
    if (list.options().training.mode != Mode::Inference || !runtime.ships) {
        return;
    }
    for (const bool overlap : {false, true}) {
        if (list.stop().stop_requested() || (overlap && !runtime.readsOfflinePlan)) {
            break;
        }
        PlanOptions options = list.options();
        options.runtime.overlap = overlap;
        options.runtime.planner = isStock(options) ? options.runtime.planner : std::nullopt;
        Optimization optimized;
        try {
            optimized = searchOptimization(list.model(), options, list.stop());
        } catch (const RuledOut&) {
            return;  // What `optimize` refuses, such as other shapes than the file's, is no remedy.
        }
        const Proposal proposal =
            overlap ? Proposal{"Write a plan with overlaps into the model", costOfOverlaps(list.options()),
                               Sacrifice::Care}
                    : Proposal{optimized.addsOfflinePlan ? "Write a better plan into the model"
                                                         : "Reorder the operators",
                               sameResult};
        if (Remedy* remedy = optimized.changesModel() ? list.offer(proposal, optimized.after) : nullptr) {
            remedy->rewritten = optimized.model;
            remedy->flags = flagsOf(options);
        }
    }
}

void proposeSettings(RemedyList& list, const RuntimeTraits& runtime) {
    const auto propose = [&](const Proposal& proposal, const std::function<void(PlanOptions&)>& change) {
        PlanOptions options = list.options();
        change(options);
        if (options != list.options()) {
            list.offer(proposal, list.plan(options));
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
    return fmt::format(
        "{}{}",
        trains ? "another runtime, with its own optimizer formulas" : "same result on another runtime",
        runtime.needsOperatingSystem ? "; it needs Linux, so not on a microcontroller" : "");
}

void proposeOtherRuntimes(RemedyList& list) {
    const bool trains = list.options().training.mode == Mode::Training;
    for (const RuntimeTraits& other : allRuntimes()) {
        if (other.runtime == list.options().runtime.name ||
            std::ranges::count(other.formats, list.model()->format) == 0 ||
            (other.needsOperatingSystem && list.options().device.resolved().isMicrocontroller)) {
            continue;
        }

        PlanOptions options = onRuntime(list.options(), other.runtime);
        if (options.runtime.keepInput != list.options().runtime.keepInput ||
            options.training.trainableOps != list.options().training.trainableOps) {
            continue;  // It cannot do the same job.
        }
        options.runtime.overlap = options.runtime.overlap && !other.ships;
        const std::string title =
            fmt::format("{} {}", other.ships ? "Switch to" : "Plan as", nameOf(other.runtime));
        const PlanPtr plan = list.plan(options);
        list.offer({title, costOfSwitching(other, trains), Sacrifice::AnotherRuntime}, plan);
        if (!other.ships && !trains && plan && !fitsBudget(*plan)) {
            options.runtime.overlap = true;
            list.offer(
                {title + ", with overlaps", costOfOverlaps(list.options()), Sacrifice::AnotherRuntime, 1},
                list.plan(options));
        }
    }
}

}  // namespace

std::string costOfOverlaps(const PlanOptions& options) {
    return fmt::format("same result on {} only{}", overlapRulesOf(options.device.resolved()).name,
                       options.device.cpu ? "" : "; name your device with --cpu");
}

std::string_view Remedies::conclusion() const {
    if (floor && floor->plan->hasUnknownSizes) {
        return "Nothing is sure to fit.";
    }
    return std::ranges::any_of(ranked, &Remedy::fits) ? "Nothing fits unless the network changes."
                                                      : "Nothing fits.";
}

Remedies findRemedies(const ModelPtr& model, const PlanOptions& options, const std::stop_token& stop) {
    const PlanPtr given = planModel(model, options, stop);
    if (fitsBudget(*given)) {
        return {.plan = given};
    }
    RemedyList list(model, given, stop);
    const RuntimeTraits& runtime = traitsOf(runtimeFor(*model, options));
    proposeSettings(list, runtime);
    proposeRewriting(list, runtime);
    proposeTiling(list);
    proposeSmallerBatch(list);
    proposeOtherRuntimes(list);
    if (options.training.mode == Mode::Training) {
        proposeTrainingRemedies(list);
    } else {
        proposeNetworkChanges(list);
    }
    return std::move(list).finish();
}

Path smallerFileOf(const Path& model, ModelFormat format, const std::vector<Path>& taken) {
    const Path stem = (model.has_filename() ? model : model.parent_path()).stem();
    for (int number = 1;; ++number) {
        Path name = fmt::format("{}_smaller{}.{}", stem.string(), number == 1 ? "" : std::to_string(number),
                                format == ModelFormat::Circle ? "circle" : "tflite");
        if (std::ranges::count(taken, name, &Path::filename) == 0) {
            return name;
        }
    }
}

std::string commandOf(const Remedy& remedy, const Path& model) {
    if (!remedy.rewritten) {
        return fmt::format("arenascope plan {} {}", shellPath(model), remedy.flags);
    }
    return fmt::format("arenascope optimize {} {} -o {}", shellPath(model), remedy.flags,
                       shellPath(smallerFileOf(model, remedy.rewritten->format)));
}

}  // namespace arenascope
