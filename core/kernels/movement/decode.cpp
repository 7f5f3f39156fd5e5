#include "core/ir/compression.h"
#include "core/ir/operators/custom_rules.h"
#include "core/kernels/kernel_table.h"

namespace arenascope {
namespace {

ForwardKernel prepareDecode(const Operands& operands) {
    std::vector<Tensor> outputs;
    outputs.reserve(operands.outputs.size());
    for (const Tensor* output : operands.outputs) {
        outputs.push_back(*output);
    }
    return {[outputs](const ForwardCall& call) {
        for (std::size_t slot = 0; slot < outputs.size(); ++slot) {
            decodeWeights(outputs[slot], call.inputs[2 * slot], call.inputs[2 * slot + 1],
                          call.outputs[slot]);
        }
    }};
}

}  // namespace

KernelRows decodeKernels() {
    return {{OpCode::CUSTOM,
             {prepareDecode, nullptr, "all of a byte or more; int8 and int16 from Huffman codes"},
             custom::decode}};
}

}  // namespace arenascope
