#include "core/ir/layer_norms.h"

#include <algorithm>

namespace arenascope {

void markNormParts(Graph& graph) {
    using enum OpCode;
    enum class Stage : std::int8_t { None, Normalised, Scaled };
    IndexedVector<TensorIndex, Stage> stages(graph.tensors.size());
    IndexedVector<TensorIndex, bool> hasOtherUse(graph.tensors.size());
    const auto isChannelList = [&](TensorIndex index) {
        const Tensor& tensor = graph.tensors[index];
        return tensor.isConstant() && tensor.type == ElementType::Float32 && tensor.elements() > 1 &&
               std::ranges::max(tensor.shape) == tensor.elements();
    };
    for (const Operator& op : graph.operators) {
        const bool isWhole = op.outputs.size() == 1 && op.outputs[0].valid() &&
                             std::ranges::all_of(op.inputs, &TensorIndex::valid);
        Stage stage = Stage::None;
        for (const TensorIndex input : op.inputs) {
            stage = isWhole ? std::max(stage, stages[input]) : stage;
        }
        const NormPart part = op.code == MUL && stage == Stage::Normalised           ? NormPart::Scale
                              : isOneOf(op.code, {ADD, SUB}) && stage != Stage::None ? NormPart::Offset
                                                                                     : NormPart::None;
        for (const TensorIndex input : op.inputs) {
            if (part != NormPart::None && isChannelList(input)) {
                graph.tensors[input].normPart = part;
                stage = Stage::Scaled;
            } else if (input.valid()) {
                hasOtherUse[input] = true;
            }
        }
        if (isWhole && isOneOf(op.code, {RSQRT, SQRT, RMS_NORM, INSTANCE_NORM, L2_NORMALIZATION})) {
            stages[op.outputs[0]] = Stage::Normalised;
        } else if (isWhole && isOneOf(op.code, {MUL, DIV, NEG, RESHAPE, BROADCAST_TO})) {
            stages[op.outputs[0]] = stage;
        }
    }
    for (const TensorIndex index : graph.tensors.indexes()) {
        graph.tensors[index].normPart = hasOtherUse[index] ? NormPart::None : graph.tensors[index].normPart;
    }
}

}  // namespace arenascope
