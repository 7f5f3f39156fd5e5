#include <algorithm>

#include "core/planning/runtimes/onert/onert.h"

namespace arenascope::onert {
namespace {

/// A depthwise backward keeps a block for each thread of the processor, and one more.
void addDepthwiseBlocks(const Operands& operands, std::int32_t threads, std::vector<KernelBlock>& blocks) {
    const Shape& weights = operands.input(1).shape;
    const Shape& output = operands.output().shape;
    if (weights.size() != 4 || output.size() != 4) {
        return;
    }
    // Whole vectors of four floats. `sizeOf` refuses what would overflow.
    const auto vectors = static_cast<std::int32_t>((std::int64_t{weights[3]} + 3) / 4);
    const auto sizeFor = [&](std::int32_t copies, std::int32_t height, std::int32_t width) {
        return sizeOf(ElementType::Float32, {copies, height, width, vectors, 4});
    };
    blocks.push_back({"a row of channels for each thread", sizeFor(threads + 1, 1, 1)});
    blocks.push_back({"a weight gradient for each sample", sizeFor(output[0], weights[1], weights[2])});
    blocks.push_back({"a window for each thread", sizeFor(threads + 1, weights[1], weights[2])});
}

}  // namespace

std::vector<KernelBlock> backwardBlocksOf(const Operands& operands, std::int32_t threads) {
    std::vector<KernelBlock> blocks;
    switch (operands.op->code) {
        case OpCode::CONV_2D:
            blocks = {{"transposed weights", operands.input(1).size()},
                      {"the output's gradient", operands.output().size()},
                      {"transposed weight gradient", operands.input(1).size()}};
            break;
        case OpCode::FULLY_CONNECTED:
            blocks = {{"transposed weights", operands.input(1).size()},
                      {"transposed input", operands.input(0).size()},
                      {"transposed output gradient", operands.output().size()}};
            break;
        case OpCode::MAX_POOL_2D:
            blocks = {{"argmax", sizeOf(ElementType::Int32, operands.output().shape), true}};
            break;
        case OpCode::DEPTHWISE_CONV_2D: addDepthwiseBlocks(operands, threads, blocks); break;
        default: break;
    }
    if (operands.options().activation != Activation::None) {
        blocks.push_back({"the gradient before the activation", operands.output().size()});
    }
    return blocks;
}

void countKernelScratch(Schedule& schedule, OutsidePart::Entry block, bool exact) {
    constexpr const char* name = "kernel-scratch";
    if (std::ranges::count(schedule.outside, name, &OutsidePart::name) == 0) {
        schedule.outside.push_back({.name = name,
                                    .why = "The kernels allocate these blocks on the heap, outside any plan, "
                                           "and keep them while the model is loaded."});
    }
    OutsidePart& part = *std::ranges::find(schedule.outside, name, &OutsidePart::name);
    part.exact = part.exact && exact;
    part.bytes += block.bytes;
    part.entries.push_back(std::move(block));
}

}  // namespace arenascope::onert
