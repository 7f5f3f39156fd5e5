#include "core/planning/runtimes/kernel_faults.h"

namespace arenascope {
namespace {

Finding findingOfFault(const Schedule& schedule, std::string_view runtime, Outcome outcome,
                       const std::string& sentence) {
    switch (outcome) {
        case Outcome::WrongResults:
            return {
                Level::Error, FindingKind::WrongArithmetic,
                fmt::format("{} would compute wrong results, and report nothing: {}.", runtime, sentence)};
        case Outcome::FailedAssertion:
            return {Level::Warning, FindingKind::FailedAssertion,
                    fmt::format("With assertions on, {} aborts, because {}. Build it with NDEBUG, as its "
                                "release build does, and it runs the model.",
                                runtime, sentence)};
        case Outcome::Refused: break;
    }
    return refusalBy(*schedule.options.runtime.name, sentence);
}

/// "float32, int8 or int16".
std::string typeListText(const TypeList& types) {
    std::string text;
    for (std::size_t index = 0; index < types.size(); ++index) {
        text += index == 0 ? "" : index + 1 == types.size() ? " or " : ", ";
        text += typeName(types[index]);
    }
    return text;
}

}  // namespace

void reportKernelFaults(Schedule& schedule, std::string_view runtime,
                        const std::function<std::optional<KernelFault>(GraphIndex, OperatorIndex)>& faultOf) {
    for (const Outcome outcome : {Outcome::Refused, Outcome::WrongResults, Outcome::FailedAssertion}) {
        const auto refusalOf = [&](GraphIndex graph, OperatorIndex op) {
            const std::optional<KernelFault> fault = faultOf(graph, op);
            return fault && fault->outcome == outcome ? Refusal(fault->text) : std::nullopt;
        };
        for (const std::string& sentence : refusalsOfOperators(*schedule.model, refusalOf)) {
            schedule.findings.push_back(findingOfFault(schedule, runtime, outcome, sentence));
        }
    }
}

Refusal refusalOfType(const Tensor* tensor, std::string_view verb, const TypeList& taken, TypeCure cureFor) {
    if (tensor == nullptr || std::ranges::count(taken, tensor->type) > 0) {
        return std::nullopt;
    }
    return fmt::format("{} {}, but its kernel takes only {} there; {}", verb, typeName(tensor->type),
                       typeListText(taken), cureFor(tensor->type, taken));
}

}  // namespace arenascope
