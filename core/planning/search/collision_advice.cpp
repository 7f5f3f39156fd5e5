#include "core/planning/search/collision_advice.h"

#include <algorithm>
#include <fmt/format.h>

#include "core/planning/search/plan_model.h"
#include "core/planning/search/runtime_table.h"

namespace arenascope {
namespace {

/// Each depth that is tried costs a whole plan, so a large graph gets fewer.
std::int32_t nearbyLayers(std::int32_t operators) {
    return std::min(6, 6000 / std::max(operators, 1));
}

bool isMemoryFault(const Finding& finding) {
    return finding.level == Level::Error && !finding.buffers.empty();
}

struct Setting {
    std::string flags;
    PlanOptions options;
};

std::vector<Setting> otherPlanners(const PlanOptions& options, const RuntimeEntry& runtime) {
    std::vector<Setting> settings;
    for (const Planner planner : runtime.stockPlanners) {
        if (planner != options.planner) {
            settings.push_back({fmt::format("--planner {}", nameOf(planner)), options});
            settings.back().options.planner = planner;
        }
    }
    return settings;
}

/// From the next number of layers up to all of them, or else down.
std::vector<Setting> otherDepths(const Schedule& schedule, std::int32_t direction) {
    const PlanOptions& options = schedule.options;
    std::vector<Setting> settings;
    if (options.mode != Mode::Training) {
        return settings;
    }
    const std::int32_t all = schedule.model->graphs[schedule.entry].operators.nextIndex().value;
    const std::int32_t given = options.trainLayers.value_or(0);
    const std::int32_t layers = !options.trainableOps.empty()
                                    ? all - options.trainableOps.begin()->first.value
                                : given == 0 ? all
                                             : std::min(given, all + 1);
    const auto add = [&](std::int32_t depth) {
        settings.push_back({fmt::format("--train-layers {}", depth), options});
        settings.back().options.trainLayers = depth;
        settings.back().options.trainableOps.clear();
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

std::string adviceFor(const ModelPtr& model, const Schedule& schedule, const std::stop_token& stop) {
    std::vector<std::string> cures;
    const auto addFirstCure = [&](const std::vector<Setting>& settings) {
        for (const Setting& setting : settings) {
            const PlanPtr plan = stop.stop_requested() ? nullptr : tryPlan(model, setting.options, stop);
            if (plan && !plan->hasErrors()) {
                cures.push_back(fmt::format("{} ({})", setting.flags, roundedSize(plan->requiredBytes)));
                return true;
            }
        }
        return false;
    };
    const RuntimeEntry& runtime = runtimeEntry(schedule.options.runtime.value_or(Runtime::Ideal));
    addFirstCure(otherPlanners(schedule.options, runtime));
    if (!addFirstCure(otherDepths(schedule, 1))) {
        addFirstCure(otherDepths(schedule, -1));
    }
    if (cures.empty() && runtime.runtime != Runtime::Ideal) {
        Setting ideal{"--runtime ideal", onRuntime(schedule.options, Runtime::Ideal)};
        addFirstCure({ideal});
    }
    return fmt::format("{}", fmt::join(cures, " or "));
}

}  // namespace

bool hasMemoryFault(const Plan& plan) {
    return std::ranges::any_of(plan.findings, isMemoryFault);
}

PlanPtr withCollisionAdvice(const ModelPtr& model, const PlanPtr& plan, const std::stop_token& stop) {
    const std::string advice = hasMemoryFault(*plan) ? adviceFor(model, plan->schedule, stop) : "";
    if (advice.empty()) {
        return plan;
    }
    auto advised = std::make_shared<Plan>(*plan);
    for (Finding& finding : advised->findings) {
        if (isMemoryFault(finding)) {
            finding.message +=
                fmt::format("{} Avoid it with {}.", finding.message.ends_with('.') ? "" : ".", advice);
        }
    }
    return advised;
}

}  // namespace arenascope
