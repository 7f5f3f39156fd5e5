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

/// A matrix, by where its rows and its columns start.
struct MatrixLayout {
    MatrixLayout(std::int64_t height, std::int64_t width, bool isTransposed)
        : rows(evenOffsets(height, isTransposed ? 1 : width)),
          columns(evenOffsets(width, isTransposed ? height : 1)),
          isTransposed(isTransposed) {}

    [[nodiscard]] std::int64_t elements() const { return std::ssize(rows) * std::ssize(columns); }
    [[nodiscard]] MatrixLayout transposed() const {
        return {std::ssize(columns), std::ssize(rows), !isTransposed};
    }

    OffsetList rows;
    OffsetList columns;
    bool isTransposed;
};

class BatchMatmulBackward {
public:
    BatchMatmulBackward(const Operands& operands, WorkspaceLayout& layout) : matrices_(matrixNest(operands)) {
        require(operands.input().elements() > 0, "no kernel for an empty input");
        const OperatorOptions& options = operands.options();
        const std::int64_t rows = operands.output().shape.end()[-2];
        const std::int64_t columns = operands.output().shape.back();
        const std::int64_t depth = operands.input().shape.end()[options.transposeLeft ? -2 : -1];
        const MatrixLayout left(rows, depth, options.transposeLeft);
        const MatrixLayout right(depth, columns, options.transposeRight);
        const MatrixLayout gradient(rows, columns, false);
        products_.push_back(inStoredOrder({left, {gradient, 2}, {right.transposed(), 1}}));
        products_.push_back(inStoredOrder({right, {left.transposed(), 0}, {gradient, 2}}));
        turned_ = layout.reserve<float>(std::max({left.elements(), right.elements(), gradient.elements()}));
    }

    void addGradients(const BackwardCall& call) const {
        const std::array sources{viewAs<float>(call.inputs[0]), viewAs<float>(call.inputs[1]),
                                 call.outputGradient};
        matrices_.forEachElement([&](const Positions& at) {
            const auto valuesOf = [&](const Factor& factor) {
                return &sources[factor.source][at[factor.source] * factor.layout.elements()];
            };
            for (std::size_t slot = 0; slot < products_.size(); ++slot) {
                const auto& [result, left, right, rightRows] = products_[slot];
                if (const std::span<float> target = wantedGradient(call, slot); !target.empty()) {
                    multiply(Product<float>{.left = valuesOf(left),
                                            .leftRows = left.layout.rows,
                                            .leftSteps = left.layout.columns,
                                            .right = byRows(valuesOf(right), right.layout, call),
                                            .rightSteps = rightRows,
                                            .result = &target[at[slot] * result.elements()],
                                            .resultRows = result.rows,
                                            .columns = std::ssize(result.columns),
                                            .add = true});
                }
            }
        });
    }

private:
    struct Factor {
        MatrixLayout layout;
        std::size_t source;  ///< An input's slot, or 2 for the output's gradient.
    };

    struct GradientProduct {
        MatrixLayout result;
        Factor left;
        Factor right;
        OffsetList rightRows;
    };

    /// A product writes whole rows, so a transposed result is made as the transposed product.
    static GradientProduct inStoredOrder(GradientProduct product) {
        if (const auto [result, left, right, unused] = product; result.isTransposed) {
            product = {result.transposed(),
                       {right.layout.transposed(), right.source},
                       {left.layout.transposed(), left.source}};
        }
        product.rightRows =
            evenOffsets(std::ssize(product.right.layout.rows), std::ssize(product.right.layout.columns));
        return product;
    }

    const float* byRows(const float* values, const MatrixLayout& layout, const BackwardCall& call) const {
        if (!layout.isTransposed) {
            return values;
        }
        float* next = turned_.in(call.workspace).data();
        for (const std::int64_t row : layout.rows) {
            next = std::ranges::transform(layout.columns, next, [&](std::int64_t column) {
                       return values[row + column];
                   }).out;
        }
        return turned_.in(call.workspace).data();
    }

    LoopNest matrices_;
    std::vector<GradientProduct> products_;  ///< By the slot of the input whose gradient it is.
    WorkspaceArray<float> turned_;
};

ForwardKernel prepareBatchMatmul(const Operands& operands) {
    return withValueFor(operands.input(),
                        [&]<typename Value>(Value) { return forwardKernelOf<BatchMatmul<Value>>(operands); });
}

}  // namespace

KernelRows batchMatmulKernels() {
    return {{OpCode::BATCH_MATMUL,
             {prepareBatchMatmul, backwardKernelOf<BatchMatmulBackward>,
              "float32, int8, int16; narrower and block weights"}}};
}

}  // namespace arenascope
