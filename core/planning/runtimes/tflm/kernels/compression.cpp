// Constants that COMPRESSION_METADATA packs. Only a build with USE_TFLM_COMPRESSION reads them, and there a
// few kernels unpack them into scratch in every run.

#include "core/planning/runtimes/tflm/kernels/libraries.h"

namespace arenascope::tflm {
namespace {

/// What the kernel's data grows by in such a build: an index for each input that it can unpack.
Bytes unpackingIndexesOf(const Preparation& kernel, const KernelRules& rules) {
    switch (kernel.code()) {
        case OpCode::CONV_2D:
        case OpCode::DEPTHWISE_CONV_2D:
        case OpCode::TRANSPOSE_CONV:
        case OpCode::FULLY_CONNECTED: return rules.unpacksWeights ? 8_B : 0_B;
        case OpCode::CONCATENATION: return 40_B;
        case OpCode::ASSIGN_VARIABLE: return 4_B;
        default: return 0_B;
    }
}

}  // namespace

void prepareUnpacking(Preparation& kernel, const KernelRules& rules) {
    const Bytes indexes = unpackingIndexesOf(kernel, rules);
    if (indexes > 0_B) {
        kernel.keepInInit(indexes);
    }
    kernel.doubt(Knowledge::Estimated);
    for (const Tensor* input : kernel.operands.inputs) {
        if (input == nullptr || !input->lookupTable) {
            continue;
        }
        if (indexes == 0_B) {
            kernel.reportFault(
                Outcome::WrongResults,
                "reads a compressed constant, which its kernel in this library cannot unpack; compress with "
                "TFLM_DECODE operators instead, or leave this constant uncompressed");
        } else if (input->type == ElementType::Int4) {
            kernel.refuse("has compressed int4 weights, which its kernel lacks; compress int8 weights");
        } else {
            kernel.request(bytesOf(input), "unpacked constant");
        }
    }
}

}  // namespace arenascope::tflm
