#include "core/planning/search/collision_advice.h"

#include <algorithm>
#include <fmt/format.h>

#include "core/base/sentence.h"
#include "core/planning/checking/kernel_overlaps.h"
#include "core/planning/options/option_changes.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/placement.h"
#include "core/planning/search/plan_model.h"

namespace arenascope {
namespace {

/// Each depth that is tried costs a whole plan, so a large graph gets fewer.
std::int32_t nearbyLayers(std::int32_t operators) {
    constexpr std::int32_t mostDepths = 6;               // Enough to get past one residual block.
    constexpr std::int32_t mostPlannedOperators = 6000;  // A few tenths of a second.
    return std::min(mostDepths, mostPlannedOperators / std::max(operators, 1));
}

bool isMemoryFault(const Finding& finding) {
    return finding.level == Level::Error && !finding.buffers.empty();
}

struct Setting {
    OptionMention change;
    PlanOptions options;
};

/// A setting with the size of its plan; nothing if that has errors too.
using Cure = std::optional<Sentence>;

Cure cureOf(const OptionMention& change, const PlanPtr& plan) {
    return plan && !plan->hasErrors() ? Cure(sentence("{} ({})", change, roundedSize(plan->requiredBytes)))
                                      : std::nullopt;
}

/// A schedule does not depend on the planner, so this only places it again.
Cure otherPlanner(const Schedule& schedule, const RuntimeTraits& runtime, const std::stop_token& stop) {
    if (std::ranges::count(schedule.findings, Level::Error, &Finding::level) > 0) {
        return std::nullopt;
    }
    for (const Planner planner : runtime.stockPlanners) {
        if (planner == schedule.options.runtime.planner || stop.stop_requested()) {
            continue;
        }
        Schedule again = schedule;
        again.options.runtime.planner = planner;
        if (Cure cure = cureOf(cureBy("planner", nameOf(planner)), placeSchedule(std::move(again), stop))) {
            return cure;
        }
    }
    return std::nullopt;
}

/// Any number above `all` is given as `all` + 1.
std::int32_t layersTrained(const PlanOptions& options, std::int32_t all) {
    if (!options.training.trainableOps.empty()) {
        return all - options.training.trainableOps.begin()->first.value;
    }
    const std::int32_t given = options.training.trainLayers.value_or(0);
    return given == 0 ? all : std::min(given, all + 1);
}

/// Settings that train a few layers more, and then all layers. With a negative `direction`, a few layers
/// less.
std::vector<Setting> otherDepths(const Schedule& schedule, std::int32_t direction) {
    const PlanOptions& options = schedule.options;
    std::vector<Setting> settings;
    if (options.training.mode != Mode::Training) {
        return settings;
    }
    const std::int32_t all = schedule.model->graphs[schedule.entry].operators.nextIndex().value;
    const std::int32_t layers = layersTrained(options, all);
    const auto add = [&](std::int32_t depth) {
        settings.push_back({cureBy("train-layers", depth), options});
        settings.back().options.training.trainLayers = depth;
        settings.back().options.training.trainableOps.clear();
    };
    for (std::int32_t distance = 1; distance <= nearbyLayers(all); ++distance) {
        if (const std::int32_t depth = layers + direction * distance; depth > 0 && depth < all) {
            add(depth);
        }
    }
    if (direction > 0 && layers != all) {
        add(0);
    }
    return settings;
}

Cure firstCure(const ModelPtr& model, const std::vector<Setting>& settings, const std::stop_token& stop) {
    for (const auto& [change, options] : settings) {
        if (Cure cure = cureOf(change, stop.stop_requested() ? nullptr : tryPlan(model, options, stop))) {
            return cure;
        }
    }
    return std::nullopt;
}

Cure adviceFor(const ModelPtr& model, const Schedule& schedule, const std::stop_token& stop) {
    const RuntimeTraits& runtime = traitsOf(schedule.options);
    if (std::ranges::any_of(schedule.buffers,
                            [](const Buffer& buffer) { return buffer.pinned.has_value(); }) &&
        std::ranges::count(schedule.findings, Level::Error, &Finding::level) == 0) {
        return "`arenascope optimize` for this device, which replaces the model's offline plan";
    }
    const Cure planner = otherPlanner(schedule, runtime, stop);
    Cure depth = firstCure(model, otherDepths(schedule, 1), stop);
    if (!depth) {
        depth = firstCure(model, otherDepths(schedule, -1), stop);
    }
    if (planner && depth) {
        return sentence("{} or {}", *planner, *depth);
    }
    if (planner || depth || !runtime.ships) {
        return planner ? planner : depth;
    }
    return firstCure(model, {{cureBy("runtime", "ideal"), onRuntime(schedule.options, Runtime::Ideal)}},
                     stop);
}

}  // namespace

bool hasMemoryFault(const Plan& plan) {
    return std::ranges::any_of(plan.findings, isMemoryFault);
}

PlanPtr withCollisionAdvice(const ModelPtr& model, const PlanPtr& plan, const std::stop_token& stop) {
    const Cure advice = hasMemoryFault(*plan) ? adviceFor(model, plan->schedule, stop) : std::nullopt;
    if (!advice) {
        return plan;
    }
    auto advised = std::make_shared<Plan>(*plan);
    for (Finding& finding : advised->findings) {
        if (isMemoryFault(finding)) {
            finding.message += sentence("{}{} Avoid it with {}.", finding.message.ends_with('.') ? "" : ".",
                                        blameOnKernels(*plan, finding), *advice);
        }
    }
    return advised;
}

}  // namespace arenascope
