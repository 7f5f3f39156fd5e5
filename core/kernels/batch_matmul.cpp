#include "core/kernels/kernel_table.h"
#include "core/kernels/layer_kernel.h"
#include "core/kernels/products/output_stage.h"
#include "core/kernels/products/packed_weights.h"

namespace arenascope {
namespace {

/// For each matrix of the output, the number of the operand's matrix that is broadcast to it.
OffsetList broadcastMatrices(const Shape& operand, const Shape& output) {
    OffsetList matrices{0};
    std::int64_t stride = 1;
    for (std::size_t fromEnd = 3; fromEnd <= output.size(); ++fromEnd) {
        const std::int32_t own = fromEnd <= operand.size() ? operand[operand.size() - fromEnd] : 1;
        matrices =
            nestedOffsets(evenOffsets(output[output.size() - fromEnd], own == 1 ? 0 : stride), matrices);
        stride *= own;
    }
    return matrices;
}

template <typename Value>
class BatchMatmul {
public:
    BatchMatmul(const Operands& operands, WorkspaceLayout& layout)
        : rows_(operands.output().shape.end()[-2]),
          columns_(operands.output().shape.back()),
          depth_(depthOf(operands)),
          reader_(operands.input()),
          outputStage_(operands, {}, columns_, layout),
          left_(layout.reserve<Value>(rows_ * depth_ + termsPerStep<Value> - 1)),
          right_(operands.input(1),
                 {.matrices = operands.input(1).elements() / (depth_ * columns_),
                  .columns = columns_,
                  .inputOffsets = evenOffsets(depth_, operands.options().transposeLeft ? rows_ : 1),
                  .columnsFirst = operands.options().transposeRight},
                 layout),
          sums_(layout.reserve<SumOf<Value>>(rows_, columns_)),
          leftRows_(evenOffsets(rows_, operands.options().transposeLeft ? 1 : depth_)),
          sumRows_(evenOffsets(rows_, columns_)),
          leftMatrices_(broadcastMatrices(operands.input().shape, operands.output().shape)),
          rightMatrices_(broadcastMatrices(operands.input(1).shape, operands.output().shape)) {}

    [[nodiscard]] Bytes keptBytes() const { return right_.keptBytes(); }

    void run(const ForwardCall& call) const {
        right_.load(call.inputs[1], call.workspace);
        outputStage_.loadBias(call);
        const std::span<Value> left = left_.in(call.workspace).first(rows_ * depth_);
        const auto sums = sums_.in(call.workspace);
        for (std::int64_t matrix = 0; matrix < std::ssize(leftMatrices_); ++matrix) {
            reader_.read(call.inputs[0], leftMatrices_[matrix] * std::ssize(left), left);
            Product<Value> product = right_.productOf(rightMatrices_[matrix], call.workspace);
            product.left = left.data();
            product.leftRows = leftRows_;
            product.result = sums.data();
            product.resultRows = sumRows_;
            multiply(product);
            outputStage_.write<SumOf<Value>>(sums, matrix * std::ssize(sums), call);
        }
    }

private:
    static std::int64_t depthOf(const Operands& operands) {
        require(operands.input().elements() > 0, "no kernel for an empty input");
        return operands.input().shape.end()[operands.options().transposeLeft ? -2 : -1];
    }

    std::int64_t rows_;
    std::int64_t columns_;
    std::int64_t depth_;
    ValueReader<Value> reader_;
    OutputStage outputStage_;
    WorkspaceArray<Value> left_;
    PackedWeights<Value> right_;
    WorkspaceArray<SumOf<Value>> sums_;
    OffsetList leftRows_;
    OffsetList sumRows_;
    OffsetList leftMatrices_;
    OffsetList rightMatrices_;
};

ForwardKernel prepareBatchMatmul(const Operands& operands) {
    return withValueFor(operands.input(),
                        [&]<typename Value>(Value) { return forwardKernelOf<BatchMatmul<Value>>(operands); });
}

}  // namespace

KernelRows batchMatmulKernels() {
    return {{OpCode::BATCH_MATMUL, {prepareBatchMatmul, nullptr, "float32, int8, int16; int8 weights"}}};
}

}  // namespace arenascope
