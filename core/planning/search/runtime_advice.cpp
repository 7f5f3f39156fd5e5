#include "core/planning/search/runtime_advice.h"

#include "core/ir/operator_rules.h"
#include "core/ir/ruled_out.h"
#include "core/planning/options/option_changes.h"
#include "core/planning/runtimes/option_rules.h"
#include "core/planning/search/plan_model.h"

namespace arenascope {
namespace {

/// The first is the one that a button takes.
Sentence eitherRuntime(const std::vector<std::string_view>& names) {
    Sentence text = sentence("{}", cureBy("runtime", names.front()));
    for (const std::string_view name : std::span(names).subspan(1)) {
        text += fmt::format(" or {}", name);
    }
    return text;
}

struct OtherRuntimes {
    std::vector<std::string_view> willing;
    std::vector<std::string_view> refusing;  ///< They have the options, but do not take the model.
};

/// The runtime refuses the model, or computes something else.
bool isRuntimeFault(const Finding& finding) {
    return finding.level == Level::Error &&
           (finding.kind == FindingKind::Refused || finding.kind == FindingKind::WrongArithmetic);
}

bool takesModel(const Schedule& schedule) {
    // A yardstick plans any operator, but training must also run it.
    const auto isUnknown = [&](const Step& step) {
        return step.runsForward() && ruleFor(*schedule.operatorOf(step)) == nullptr;
    };
    return std::ranges::none_of(schedule.findings, isRuntimeFault) &&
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

/// Only where we model a runtime's kernel libraries do we know that it takes every type and option.
Sentence adviceForInference(const Model& model, const PlanOptions& options) {
    for (const RuntimeTraits& other : allRuntimes()) {
        if (!other.hasKernelLibraries) {
            continue;
        }
        Model exported = model;
        exported.format = other.formats.front();
        exported.isInPackage = false;
        try {
            const Schedule schedule = plainSchedule(exported, onRuntime(options, other.runtime));
            if (std::ranges::count(schedule.findings, Level::Error, &Finding::level) > 0) {
                continue;
            }
        } catch (const InputError&) {
            continue;
        }
        return exported.format == model.format
                   ? sentence(" Try {}.", cureBy("runtime", nameOf(other.runtime)))
                   : sentence(" As a {} file, the model would run under {}.",
                              exported.format == ModelFormat::Tflite ? "tflite" : "circle",
                              mention("runtime", nameOf(other.runtime)));
    }
    return "";
}

Sentence runtimeAdviceFor(const Model& model, const PlanOptions& options, const RuntimeTraits& own) {
    const bool isOutOfPlace = own.needsOperatingSystem && options.device.resolved().isMicrocontroller;
    if (isOutOfPlace || options.training.mode == Mode::Training) {
        const std::vector<std::string_view> willing = tryOtherRuntimes(model, options).willing;
        return willing.empty() ? "" : sentence(" Try {}.", eitherRuntime(willing));
    }
    // What runs under an operating system can be swapped for a smaller runtime, but not the other way round.
    return own.needsOperatingSystem ? adviceForInference(model, options) : "";
}

}  // namespace

void requireRuntimeTakes(const Model& model, const PlanOptions& options) {
    try {
        completedOptions(model, options);
    } catch (const RuledOut& error) {
        const auto [willing, refusing] = tryOtherRuntimes(model, options);
        if (!willing.empty()) {
            throw RuledOut(sentence("{}; use {}", sentenceOf(error), eitherRuntime(willing)));
        }
        if (!refusing.empty()) {
            throw RuledOut(
                sentence("{}; the runtimes that have these options ({}) refuse this model, and "
                         "each says why if you name it",
                         sentenceOf(error), fmt::join(refusing, ", ")));
        }
        throw;
    }
}

PlanPtr withRuntimeAdvice(const Model& model, const PlanOptions& options, const PlanPtr& plan) {
    const auto refusal = std::ranges::find_if(plan->findings, isRuntimeFault);
    const Sentence advice = refusal == plan->findings.end()
                                ? ""
                                : runtimeAdviceFor(model, options, traitsOf(plan->schedule.options));
    if (advice.empty()) {
        return plan;
    }
    auto advised = std::make_shared<Plan>(*plan);
    for (std::vector<Finding>* findings : {&advised->findings, &advised->schedule.findings}) {
        if (const auto same = std::ranges::find(*findings, refusal->message, &Finding::message);
            same != findings->end()) {
            same->message += advice;
        }
    }
    return advised;
}

}  // namespace arenascope
