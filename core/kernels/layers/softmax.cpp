#include <Eigen/Core>
#include <cmath>
#include <numeric>

#include "core/kernels/gradients.h"
#include "core/kernels/kernel_table.h"
#include "core/kernels/layers/integer_softmax.h"
#include "core/kernels/layers/layer_kernel.h"

namespace arenascope {
namespace {

std::int64_t classesOf(const Tensor& tensor) {
    return tensor.shape.empty() ? 1 : tensor.shape.back();
}

class Softmax {
public:
    Softmax(const Operands& operands, WorkspaceLayout& layout)
        : logarithm_(operands.op->code == OpCode::LOG_SOFTMAX),
          beta_(logarithm_ ? 1 : operands.options().beta),
          row_(layout.reserve<float>(classesOf(operands.input()))) {}

    void run(const ForwardCall& call) const {
        const std::span<const float> input = viewAs<float>(call.inputs[0]);
        const std::span<float> output = viewAs<float>(call.outputs[0]);
        // Eigen rounds differently at different addresses, and results must not depend on the plan.
        const std::span<float> copy = row_.in(call.workspace);
        Eigen::Map<Eigen::ArrayXf, Eigen::Aligned64> row(copy.data(), std::ssize(copy));
        for (std::size_t first = 0; first < input.size(); first += copy.size()) {
            std::copy_n(&input[first], copy.size(), copy.begin());
            row = (row - row.maxCoeff()) * beta_;
            if (logarithm_) {
                row -= std::log(row.exp().sum());
            } else {
                row = row.exp();
                row /= row.sum();
            }
            std::ranges::copy(copy, &output[first]);
        }
    }

private:
    bool logarithm_;
    float beta_;
    WorkspaceArray<float> row_;
};

ForwardKernel prepareSoftmax(const Operands& operands) {
    if (operands.input().type == ElementType::Float32) {
        return forwardKernelOf<Softmax>(operands);
    }
    return prepareIntegerSoftmax(operands, classesOf(operands.input()));
}

BackwardKernel prepareSoftmaxBackward(const Operands& operands) {
    require(operands.input().type == ElementType::Float32, "only float32 can be trained");
    const auto classes = static_cast<std::size_t>(classesOf(operands.input()));
    return {[classes, beta = operands.options().beta](const BackwardCall& call) {
        const GradientTarget& target = call.inputGradients[0];
        const std::span<const float> outputs = viewAs<float>(call.output);
        for (std::size_t first = 0; first < target.values.size(); first += classes) {
            float expected = 0;
            for (std::size_t index = first; index < first + classes; ++index) {
                expected += call.outputGradient[index] * outputs[index];
            }
            for (std::size_t index = first; index < first + classes; ++index) {
                const float gradient = beta * outputs[index] * (call.outputGradient[index] - expected);
                target.values[index] = target.add ? target.values[index] + gradient : gradient;
            }
        }
    }};
}

BackwardKernel prepareLogSoftmaxBackward(const Operands& operands) {
    require(operands.input().type == ElementType::Float32, "only float32 can be trained");
    return {[classes = classesOf(operands.input())](const BackwardCall& call) {
        for (std::int64_t first = 0; first < std::ssize(call.inputGradients[0].values); first += classes) {
            const float* incoming = &call.outputGradient[first];
            const float* outputs = &viewAs<float>(call.output)[first];
            storeGradient(call.inputGradients[0], first, classes,
                          [=, total = std::reduce(incoming, incoming + classes)](std::int64_t index) {
                              return incoming[index] - std::exp(outputs[index]) * total;
                          });
        }
    }};
}

}  // namespace

KernelRows softmaxKernels() {
    return {{OpCode::SOFTMAX, {prepareSoftmax, prepareSoftmaxBackward, "float32, int8, uint8, int16"}},
            {OpCode::LOG_SOFTMAX, {prepareSoftmax, prepareLogSoftmaxBackward, "float32, int8, uint8"}}};
}

}  // namespace arenascope
