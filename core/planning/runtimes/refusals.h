#pragma once

#include <functional>

#include "core/ir/operands.h"
#include "core/planning/schedule.h"

namespace arenascope {

/// Why the real runtime would not take an operator or a tensor, as the end of a sentence about it.
using Refusal = std::optional<std::string>;

/// The error that the real runtime would refuse the model. It names no buffer.
Finding refusalBy(Runtime runtime, const Sentence& cause);

/// Adds it.
void refuse(Schedule& schedule, const Sentence& cause);

/// One sentence for each kind of refusal, which names the first operator and counts the others.
std::vector<std::string> refusalsOfOperators(
    const Model& model, const std::function<Refusal(GraphIndex, OperatorIndex)>& refusalOf);

/// One refusal for each such sentence, about operators or about tensors.
void refuseOperators(Schedule& schedule, const std::function<Refusal(const Operands&)>& refusalOf);
void refuseTensors(Schedule& schedule, const std::function<Refusal(const Tensor&)>& refusalOf);
void refuseTensorsAt(Schedule& schedule, const std::function<Refusal(GraphIndex, TensorIndex)>& refusalOf);

/// The same for the backward of some operators of the entry graph, with what to train instead.
void refuseBackward(Schedule& schedule, const std::vector<OperatorIndex>& operators,
                    const std::function<Refusal(const Operands&)>& refusalOf);

/// False if the input is absent.
bool inputHasType(const Operands& operands, std::size_t slot, ElementType type);

/// Float activations with integer weights.
bool isHybrid(const Operands& operands);

/// A RESHAPE whose shape is not a constant.
bool isComputedReshape(const Operands& operands);

}  // namespace arenascope
