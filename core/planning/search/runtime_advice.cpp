#include "core/planning/search/runtime_advice.h"

#include "core/ir/operator_rules.h"
#include "core/ir/ruled_out.h"
#include "core/planning/runtimes/option_rules.h"
#include "core/planning/search/plan_model.h"

namespace arenascope {
namespace {

struct OtherRuntimes {
    std::vector<std::string_view> willing;
    std::vector<std::string_view> refusing;  ///< They have the options, but do not take the model.
};

bool takesModel(const Schedule& schedule) {
    // A yardstick plans any operator, but training must also run it.
    const auto isUnknown = [&](const Step& step) {
        return step.runsForward() && ruleFor(*schedule.operatorOf(step)) == nullptr;
    };
    return std::ranges::count(schedule.findings, FindingKind::Refused, &Finding::kind) == 0 &&
           !(schedule.training && std::ranges::any_of(schedule.steps, isUnknown));
}

OtherRuntimes tryOtherRuntimes(const Model& model, PlanOptions options) {
    const Runtime own = runtimeFor(model, options);
    OtherRuntimes others;
    for (const RuntimeTraits& other : allRuntimes()) {
        if (other.runtime == own) {
            continue;
        }
        options.runtime.name = other.runtime;
        bool hasOptions = false;
        bool takesIt = false;
        try {
            const PlanOptions completed = completedOptions(model, options);
            hasOptions = true;
            takesIt = takesModel(plainSchedule(model, completed));
        } catch (const InputError&) {
            takesIt = false;  // Another runtime's error must not hide the one that the user is to see.
        }
        if (hasOptions) {
            (takesIt ? others.willing : others.refusing).push_back(nameOf(other.runtime));
        }
    }
    return others;
}

}  // namespace

void requireRuntimeTakes(const Model& model, const PlanOptions& options) {
    try {
        completedOptions(model, options);
    } catch (const RuledOut& error) {
        const auto [willing, refusing] = tryOtherRuntimes(model, options);
        if (!willing.empty()) {
            throw RuledOut(fmt::format("{}; use --runtime {}", error.what(), fmt::join(willing, " or ")));
        }
        if (!refusing.empty()) {
            throw RuledOut(
                fmt::format("{}; the runtimes that have these options ({}) refuse this model, and "
                            "each says why if you name it",
                            error.what(), fmt::join(refusing, ", ")));
        }
        throw;
    }
}

PlanPtr withRuntimeAdvice(const Model& model, const PlanOptions& options, const PlanPtr& plan) {
    const bool isOutOfPlace =
        traitsOf(plan->schedule.options).needsOperatingSystem && options.device.resolved().isMicrocontroller;
    const auto refusal = std::ranges::find(plan->findings, FindingKind::Refused, &Finding::kind);
    if (refusal == plan->findings.end() || !(isOutOfPlace || options.training.mode == Mode::Training)) {
        return plan;
    }
    const std::vector<std::string_view> willing = tryOtherRuntimes(model, options).willing;
    if (willing.empty()) {
        return plan;
    }
    auto advised = std::make_shared<Plan>(*plan);
    for (std::vector<Finding>* findings : {&advised->findings, &advised->schedule.findings}) {
        if (const auto same = std::ranges::find(*findings, refusal->message, &Finding::message);
            same != findings->end()) {
            same->message += fmt::format(" Try --runtime {}.", fmt::join(willing, " or "));
        }
    }
    return advised;
}

}  // namespace arenascope
