#include "core/kernels/runnable.h"

#include <deque>

#include "core/ir/operator_rules.h"
#include "core/ir/operators/shape_math.h"
#include "core/kernels/element_access.h"

namespace arenascope {
namespace {

bool isWeightMatrix(const Operands& operands, std::size_t slot) {
    const OpCode code = operands.op->code;
    return code == OpCode::ATTENTION
               ? slot >= 1 && slot <= 4
               : slot == 1 && (code == OpCode::BATCH_MATMUL || ruleFor(*operands.op)->weights);
}

bool unpacksBlocks(const Operands& operands, std::size_t slot) {
    const OpCode code = operands.op->code;
    return operands.output().type == ElementType::Float32 &&
           (isWeightMatrix(operands, slot) ||
            (slot == 0 && isOneOf(code, {OpCode::GATHER, OpCode::DEQUANTIZE})) ||
            (slot == 1 && code == OpCode::EMBEDDING_LOOKUP));
}

}  // namespace

std::optional<std::string> refusalToRun(const Operands& operands) {
    if (kernelFor(*operands.op) == nullptr || ruleFor(*operands.op) == nullptr) {
        return "there is no kernel for it";
    }
    std::vector<const Tensor*> tensors = operands.inputs;
    tensors.insert(tensors.end(), operands.outputs.begin(), operands.outputs.end());
    for (std::size_t slot = 0; slot < tensors.size(); ++slot) {
        const Tensor* tensor = tensors[slot];
        if (tensor == nullptr || (slot < operands.inputs.size() && holdsBlocks(*tensor) &&
                                  !tensor->external && unpacksBlocks(operands, slot))) {
            continue;
        }
        if (tensor->external) {
            return "its weights lie in an external file";
        }
        if (blockBytesOf(tensor->type) > 0) {
            return fmt::format("there is no kernel for {}", typeName(tensor->type));
        }
        if (tensor->encoded) {
            return "it has a sparse, compressed or block-quantised operand";
        }
    }
    return std::nullopt;
}

std::optional<std::string> refusalToPrepare(const Operands& operands) {
    // A kernel's tables grow with its tensors, and a plan must stay quick.
    constexpr std::int64_t mostElements = 1 << 22;
    Operands bare = operands;
    std::deque<Tensor> copies;
    bool canTry = std::ranges::all_of(operands.outputs, [](const Tensor* output) {
        return output != nullptr && !output->dynamic && output->elements() > 0 &&
               output->elements() <= mostElements;
    });
    const OperatorRule* rule = ruleFor(*operands.op);
    for (std::size_t slot = 0; rule != nullptr && slot < operands.inputs.size(); ++slot) {
        if (!operands.hasInput(slot)) {
            continue;
        }
        Tensor& input = copies.emplace_back(operands.input(slot));
        bare.inputs[slot] = &input;
        const bool isParameter = slot < 32 && (rule->shapeInputs >> slot & 1U) != 0;
        canTry = canTry && !input.dynamic && (!isParameter || hasValues(input)) && !input.lookupTable &&
                 (input.isConstant() || input.elements() <= mostElements);
        input.encoded = input.encoded && !input.lookupTable;  // A run unpacks those first.
        input.data = isWeightMatrix(operands, slot) ? ConstData() : input.data;
    }
    if (std::optional<std::string> refusal = refusalToRun(bare); refusal || !canTry) {
        return refusal;
    }
    try {
        // Planning believes some of the file's shapes without proof, and a kernel must not.
        if (rule->outputShapes(bare).front() == bare.output().shape) {
            kernelFor(*operands.op)->prepareForward(bare);
        }
    } catch (const InputError& error) {
        return error.what();
    }
    return std::nullopt;
}

}  // namespace arenascope
