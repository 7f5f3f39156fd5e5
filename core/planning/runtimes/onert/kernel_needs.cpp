#include "core/planning/runtimes/onert/kernel_needs.h"

#include <bit>

#include "core/base/error.h"
#include "core/ir/operators/attention_layout.h"
#include "core/planning/runtimes/refusals.h"

namespace arenascope::onert {
namespace {

constexpr Bytes floatBytes{4};

/// The product of a `rows` x `depth` and a `depth` x `columns` matrix.
struct MatrixProduct {
    std::int64_t columns = 0;
    std::int64_t rows = 0;
    std::int64_t depth = 0;
};

/// Eigen's matrix product packs a slice of both sides. A product with a vector packs nothing.
Bytes plainProductSpace(const MatrixProduct& product) {
    constexpr std::int64_t deepestSlice = 1024;
    const auto [columns, rows, depth] = product;
    return columns == 1 || rows == 1 ? 0_B : floatBytes * (columns + rows) * std::min(depth, deepestSlice);
}

/// Eigen's threaded contraction packs two slices at a time, and its threads have blocks of their own.
Bytes threadedProductSpace(const MatrixProduct& product, std::int64_t threads) {
    constexpr std::int64_t deepestSlice = 320;
    constexpr Bytes blockOfThread{256 * 1024};
    constexpr Bytes lastCache{32 * 1024 * 1024};
    const auto [columns, rows, depth] = product;
    const Bytes packed =
        floatBytes * (columns + rows + 12 * threads) * (depth <= deepestSlice ? depth : 2 * deepestSlice);
    // A narrow, deep product is split by depth instead, with a whole result for each thread.
    if (const Bytes results = floatBytes * columns * rows * threads;
        columns < 8 && depth >= 33 * threads && results <= lastCache) {
        return std::min(packed, results + blockOfThread * threads);
    }
    return packed +
           std::min({packed / 2, packed / 8 + blockOfThread * threads, blockOfThread * (2 * threads + 1)});
}

/// gemmlowp's packed sides, their sums and its int32 results, in a block whose size is a power of two.
Bytes packedUint8Space(const MatrixProduct& product, std::int64_t threads) {
    const Bytes longSide = alignUp(Bytes(std::max(product.columns, product.rows)), 12_B);
    const Bytes shortSide = alignUp(Bytes(std::min(product.columns, product.rows)), 4_B);
    const Bytes used = (longSide + shortSide) * (alignUp(Bytes(product.depth), 16_B).value + 4) +
                       longSide * shortSide.value * 4 + 256_B;
    return Bytes(std::bit_ceil(used.count())) * (threads == 2 || threads == 3 ? 1 : 2);
}

/// An operator without its two operands, or with an empty one, is refused or computes nothing.
bool hasMatrices(const Operands& operands, std::int32_t leastRank) {
    const auto isSolid = [&](const Tensor& tensor, std::int32_t rank) {
        return tensor.rank() >= rank &&
               std::ranges::all_of(tensor.shape, [](std::int32_t length) { return length > 0; });
    };
    return operands.hasInput(0) && operands.hasInput(1) && !operands.outputs.empty() &&
           isSolid(operands.input(0), leastRank) && isSolid(operands.input(1), std::max(leastRank, 2)) &&
           isSolid(operands.output(), leastRank);
}

std::int64_t windowOf(const Operands& convolution) {
    return std::int64_t{convolution.input(1).shape[1]} * convolution.input(1).shape[2];
}

std::int64_t rowsOf(const Tensor& tensor) {
    return tensor.elements() / tensor.shape.back();
}

MatrixProduct convolutionProduct(const Operands& operands) {
    const MatrixProduct product{operands.output().shape.back(), rowsOf(operands.output()),
                                operands.input(1).elements() / operands.input(1).shape.front()};
    constexpr double mostPatchElements = 0x1p56;
    require(static_cast<double>(product.rows) * static_cast<double>(product.depth) < mostPatchElements,
            "a convolution with the filter {} and the output {} is too large to plan",
            shapeText(operands.input(1).shape), shapeText(operands.output().shape));
    return product;
}

MatrixProduct denseProduct(const Operands& operands) {
    const Shape& weights = operands.input(1).shape;
    return {weights.front(), operands.input(0).elements() / weights.back(), weights.back()};
}

KernelNeeds hybridNeeds(const Operands& operands) {
    return {.kept = Bytes(operands.input(0).elements()), .keptFor = "quantised inputs"};
}

KernelNeeds convolutionNeeds(const Operands& operands, std::int64_t threads) {
    if (isHybrid(operands)) {
        return hybridNeeds(operands);
    }
    const OperatorOptions& options = operands.options();
    const Tensor& filter = operands.input(1);
    const MatrixProduct product = convolutionProduct(operands);
    if (filter.type == ElementType::Float32 && threads > 1 && options.dilationHeight == 1 &&
        options.dilationWidth == 1) {
        // While the filter is being transposed, it exists twice.
        return {.transposesFilter = true,
                .workSpace = std::max(filter.size(), threadedProductSpace(product, threads))};
    }
    if (operands.input(0).type == ElementType::UInt8 && filter.quantization.scales.size() <= 1) {
        const bool readsInputAsItIs =
            windowOf(operands) == 1 && options.strideHeight == 1 && options.strideWidth == 1;
        return {.packedMatrices = packedUint8Space(product, threads),
                .workSpace = readsInputAsItIs ? 0_B : Bytes(product.rows * product.depth)};
    }
    return {};
}

KernelNeeds denseNeeds(const Operands& operands) {
    const MatrixProduct product = denseProduct(operands);
    if (isGgml(operands.input(1).type)) {
        // ggml rounds the input to Q8_0, and leaves each thread a cache line.
        return {.workSpace = sizeOf(ElementType::GgmlQ8, {1, blockLength}) *
                                 (operands.input(0).elements() / blockLength) +
                             4096_B};
    }
    if (isHybrid(operands)) {
        KernelNeeds needs = hybridNeeds(operands);
        needs.kept += operands.output().size() + floatBytes * product.rows;
        return needs;
    }
    return {.workSpace = operands.input(0).type == ElementType::Float32 ? plainProductSpace(product) : 0_B};
}

KernelNeeds batchMatMulNeeds(const Operands& operands) {
    const OperatorOptions& options = operands.options();
    const Tensor& left = operands.input(0);
    const std::int64_t depth = left.shape[left.shape.size() - (options.transposeLeft ? 2 : 1)];
    return {
        .kept = (options.transposeLeft ? left.size() : 0_B) +
                (options.transposeRight ? 0_B : operands.input(1).size()),
        .keptFor = "transposed inputs",
        .workSpace = plainProductSpace({operands.output().shape.back(), rowsOf(operands.output()), depth})};
}

KernelNeeds attentionNeeds(const Operands& operands) {
    const Tensor& keys = operands.input(attention::keyCache);
    const std::int64_t rows = std::max(keys.rank() == 4 ? keys.shape[1] : 1, 1);
    const std::int64_t heads = keys.rank() == 4 ? keys.shape[2] : 1;
    // It turns both caches and copies one again, with a block too many at the last position. Each head has
    // two rows of scores, and the token six vectors.
    return {.workSpace = (keys.size() / rows * 3 + floatBytes * 2 * heads) * (rows + attention::rowsAtOnce) +
                         operands.input().size() * 6};
}

}  // namespace

KernelNeeds inferenceNeedsOf(const Operands& operands, std::int64_t threads) {
    switch (operands.op->code) {
        case OpCode::CONV_2D:
            return hasMatrices(operands, 4) ? convolutionNeeds(operands, threads) : KernelNeeds();
        case OpCode::DEPTHWISE_CONV_2D:
            return hasMatrices(operands, 4) && isHybrid(operands) ? hybridNeeds(operands) : KernelNeeds();
        case OpCode::FULLY_CONNECTED: return hasMatrices(operands, 0) ? denseNeeds(operands) : KernelNeeds();
        case OpCode::BATCH_MATMUL:
            return hasMatrices(operands, 2) ? batchMatMulNeeds(operands) : KernelNeeds();
        case OpCode::ATTENTION: return attentionNeeds(operands);
        default: return {};
    }
}

Bytes trainingWorkSpaceOf(const Operands& operands, std::int64_t threads, bool withBackward) {
    if (operands.op->code == OpCode::FULLY_CONNECTED && hasMatrices(operands, 0)) {
        const auto [units, rows, inputs] = denseProduct(operands);
        const Bytes forward = plainProductSpace({units, rows, inputs});
        return withBackward ? std::max({forward, plainProductSpace({inputs, rows, units}),
                                        plainProductSpace({units, inputs, rows})})
                            : forward;
    }
    if (operands.op->code != OpCode::CONV_2D || !hasMatrices(operands, 4)) {
        return 0_B;
    }
    const Bytes forward = threadedProductSpace(convolutionProduct(operands), threads);
    if (!withBackward) {
        return forward;
    }
    const Tensor& input = operands.input(0);
    const Tensor& filter = operands.input(1);
    const std::int64_t channels = input.shape.back();
    const std::int64_t taps = windowOf(operands) * filter.shape.front();
    const Bytes forInput = threadedProductSpace({channels, rowsOf(input), taps}, threads);
    const Bytes forFilter = input.size() + operands.output().size() +
                            threadedProductSpace({channels, taps, rowsOf(input)}, threads);
    return std::max(forward, filter.size() * 2 + std::max(forInput, forFilter));
}

}  // namespace arenascope::onert
