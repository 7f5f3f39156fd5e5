#include "core/kernels/kernel_table.h"
#include "core/kernels/layers/layer_kernel.h"
#include "core/kernels/loop_nest.h"
#include "core/kernels/products/output_stage.h"
#include "core/kernels/products/packed_weights.h"

namespace arenascope {
namespace {

/// Walks the matrices of both inputs and of the output, in this order.
LoopNest matrixNest(const Operands& operands) {
    const auto stackOf = [](const Tensor& tensor) {
        return subShape(tensor.shape, 0, tensor.shape.size() - 2);
    };
    const Shape whole = stackOf(operands.output());
    return LoopNest::broadcast(whole, {stackOf(operands.input(0)), stackOf(operands.input(1)), whole});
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
          matrices_(matrixNest(operands)) {}

    [[nodiscard]] Bytes keptBytes() const { return right_.keptBytes(); }

    void run(const ForwardCall& call) const {
        right_.load(call.inputs[1], call.workspace);
        outputStage_.loadBias(call);
        const std::span<Value> left = left_.in(call.workspace).first(rows_ * depth_);
        const auto sums = sums_.in(call.workspace);
        matrices_.forEachElement([&](const Positions& matrix) {
            reader_.read(call.inputs[0], matrix[0] * std::ssize(left), left);
            Product<Value> product = right_.productOf(matrix[1], call.workspace);
            product.left = left.data();
            product.leftRows = leftRows_;
            product.result = sums.data();
            product.resultRows = sumRows_;
            multiply(product);
            outputStage_.write<SumOf<Value>>(sums, matrix[2] * std::ssize(sums), call);
        });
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
    LoopNest matrices_;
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
