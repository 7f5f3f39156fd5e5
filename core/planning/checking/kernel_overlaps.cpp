#include "core/planning/checking/kernel_overlaps.h"

#include <algorithm>

#include "core/base/sentence.h"

namespace arenascope {
namespace {

/// Whether these kernels can write `output` where it lies without destroying an input that they still need.
bool keepsItsDistance(const Plan& plan, BufferId output, const OverlapRules& kernels) {
    const Schedule& schedule = plan.schedule;
    const Step& step = schedule.steps[schedule.buffers[output].first];
    const Operands operands = operandsOf(schedule.model->graphs[step.graph], *schedule.operatorOf(step));
    return std::ranges::all_of(step.operands, [&](const Operand& operand) {
        const Buffer& input = schedule.buffers[operand.buffer];
        const Bytes gap = plan.offsets[operand.buffer] - plan.offsets[output];
        if (operand.port != Port::Input || input.arena != schedule.buffers[output].arena ||
            gap >= schedule.buffers[output].size || gap + input.size <= 0_B) {
            return true;
        }
        const std::optional<Bytes> needed = kernels.distance(operands, operand.slot);
        return needed && gap >= *needed;
    });
}

std::vector<std::string_view> usualCpusOf(const OverlapRules& kernels) {
    std::vector<std::string_view> cpus;
    for (const std::string_view name : namesOf(Cpu{})) {
        if (kernels.serves(usualDevice(parseName<Cpu>(name, "CPU")))) {
            cpus.push_back(name);
        }
    }
    return cpus;
}

}  // namespace

const OverlapRules& overlapRulesOf(const Device& device) {
    return *std::ranges::find_if(allOverlapRules(),
                                 [&](const OverlapRules& rules) { return rules.serves(device); });
}

std::string OverlapHazard::text() const {
    return fmt::format("{} on {} ({})",
                       kernels->examined ? "can compute wrong results" : "is not known to be safe",
                       kernels->name, fmt::join(usualCpusOf(*kernels), ", "));
}

std::vector<OverlapHazard> overlapHazards(const Plan& plan) {
    const Schedule& schedule = plan.schedule;
    std::vector<OverlapHazard> hazards;
    if (!schedule.model) {
        return hazards;
    }
    for (const OverlapRules& kernels : allOverlapRules()) {
        for (const StepIndex step : schedule.steps.indexes()) {
            const BufferId output = schedule.steps[step].bufferAt(Port::Output);
            if (output.valid() && plan.overlaps[output].valid() && schedule.buffers[output].first == step &&
                !keepsItsDistance(plan, output, kernels)) {
                hazards.push_back({&kernels, step});
                break;
            }
        }
    }
    return hazards;
}

std::optional<Finding> overlapFinding(const Plan& plan) {
    const PlanOptions& options = plan.schedule.options;
    const OverlapRules& own = overlapRulesOf(options.device.resolved());
    Finding finding{Level::Note, FindingKind::Overlap};
    if (options.runtime.overlap && !own.examined) {
        finding.message = sentence("No overlap is known to be safe on {}, so {} does nothing.", own.name,
                                   mention("overlap"));
    } else if (options.runtime.overlap && options.runtime.planner != Planner::Optimal &&
               std::ranges::none_of(plan.overlaps, &BufferId::valid)) {
        finding.message = sentence("This planner made no use of {}; {} makes the most of it.",
                                   mention("overlap"), cureBy("planner", "optimal"));
    } else if (std::ranges::any_of(plan.overlaps, &BufferId::valid) && !plan.hasErrors()) {
        finding.message = fmt::format(
            "Outputs overwrite the parts of their inputs that are no longer needed, at distances "
            "that are safe on {}.",
            own.name);
        for (const OverlapHazard& hazard : overlapHazards(plan)) {
            finding.message += fmt::format(" The plan {}.", hazard.text());
            // A user who has named no device may well be about to flash the file to one of these.
            finding.level = options.device.cpu ? Level::Note : Level::Warning;
        }
        finding.message += finding.level == Level::Warning ? sentence(" Name your device with {} or {}.",
                                                                      mention("cpu"), mention("board"))
                                                           : "";
    }
    return finding.message.empty() ? std::nullopt : std::optional(finding);
}

std::string blameOnKernels(const Plan& plan, const Finding& fault) {
    const Schedule& schedule = plan.schedule;
    if (fault.kind != FindingKind::Collision || !schedule.steps.has(fault.step)) {
        return {};
    }
    const Step& step = schedule.steps[fault.step];
    const BufferId output = step.bufferAt(Port::Output);
    const auto belongsToStep = [&](BufferId id) {
        return id == output || (schedule.buffers[id].last == fault.step &&
                                std::ranges::count(step.operands, id, &Operand::buffer) > 0);
    };
    if (schedule.operatorOf(step) == nullptr || std::ranges::count(fault.buffers, output) == 0 ||
        schedule.buffers[output].first != fault.step || !std::ranges::all_of(fault.buffers, belongsToStep)) {
        return {};
    }
    const OverlapRules& own = overlapRulesOf(schedule.options.device.resolved());
    const auto other = std::ranges::find_if(
        allOverlapRules(), [&](const OverlapRules& rules) { return keepsItsDistance(plan, output, rules); });
    if (other == allOverlapRules().end() || keepsItsDistance(plan, output, own)) {
        return {};
    }
    return fmt::format(
        " This overlap is safe on {}, but {} on {}.", other->name,
        own.examined ? step.type + " can silently compute wrong results" : "is not known to be", own.name);
}

}  // namespace arenascope
