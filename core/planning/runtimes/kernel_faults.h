#pragma once

#include "core/planning/runtimes/refusals.h"

namespace arenascope {

/// What becomes of a model that a kernel is not made for, the gravest first.
enum class Outcome : std::int8_t { Refused, WrongResults, FailedAssertion };

struct KernelFault {
    Outcome outcome = Outcome::Refused;
    std::string text;  ///< The end of a sentence about the operator: the cause, then the cure.
};

/// Adds one finding for each kind of fault, the gravest first. `runtime` is its name at the start of a
/// sentence.
void reportKernelFaults(Schedule& schedule, std::string_view runtime,
                        const std::function<std::optional<KernelFault>(GraphIndex, OperatorIndex)>& faultOf);

using TypeList = std::vector<ElementType>;

/// What to do about a tensor of the given type, where a kernel takes only the others.
using TypeCure = std::string (*)(ElementType given, const TypeList& taken);

/// "reads int8, but its kernel takes only float32 or uint8 there; ...". Nothing for an absent tensor.
Refusal refusalOfType(const Tensor* tensor, std::string_view verb, const TypeList& taken, TypeCure cureFor);

}  // namespace arenascope
