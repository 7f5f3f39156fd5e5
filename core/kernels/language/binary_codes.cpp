#include "core/ir/operators/bcq_layout.h"
#include "core/ir/operators/shape_math.h"
#include "core/kernels/activation.h"
#include "core/kernels/element_access.h"
#include "core/kernels/float_sums.h"
#include "core/kernels/kernel_table.h"
#include "core/kernels/layers/layer_kernel.h"

namespace arenascope {
namespace {

/// Unpacks rows of binary-coded weights.
class BcqRows {
public:
    BcqRows(const Operands& operands, WorkspaceLayout& workspace)
        : layout(operands), row_(workspace.reserve<float>(layout.columns)) {
        requireFloat32(operands.output());
    }

    /// The values last until the next call.
    [[nodiscard]] std::span<const float> unpack(const ForwardCall& call, std::int64_t row) const {
        std::int64_t firstCode = 0;
        const std::int64_t* cluster = layout.clusters.data();
        for (; row >= cluster[1]; cluster += 2) {
            firstCode += cluster[0] * cluster[1];
            row -= cluster[1];
        }
        firstCode += row * cluster[0];
        const std::span<float> values = row_.in(call.workspace);
        std::ranges::fill(values, 0.0F);
        for (std::int64_t code = firstCode; code < firstCode + cluster[0]; ++code) {
            const float scale = viewAs<float>(call.inputs[layout.scalesSlot])[code];
            const std::uint32_t* signs =
                &viewAs<std::uint32_t>(call.inputs[layout.codesSlot])[code * layout.words];
            for (std::size_t column = 0; column < values.size(); ++column) {
                values[column] += (signs[column / 32] >> column % 32 & 1U) != 0 ? scale : -scale;
            }
        }
        return values;
    }

    BcqLayout layout;

private:
    WorkspaceArray<float> row_;
};

class BcqDense {
public:
    BcqDense(const Operands& operands, WorkspaceLayout& layout)
        : weights_(operands, layout),
          samples_(operands.input().shape[1]),
          range_(floatRange(operands.options().activation)),
          hasBias_(operands.hasInput(3)) {
        requireFloat32(operands.input());
        requireFloat32(operands.input(hasBias_ ? 3 : 0));
    }

    void run(const ForwardCall& call) const {
        const std::span<const float> inputs = viewAs<float>(call.inputs[0]);
        for (std::int64_t row = 0; row < weights_.layout.rows; ++row) {
            const std::span<const float> weights = weights_.unpack(call, row);
            for (std::int64_t sample = 0; sample < samples_; ++sample) {
                const float sum = sumOfTerms(std::ssize(weights), [&](std::int64_t at) {
                    return weights[at] * inputs[at * samples_ + sample];
                });
                viewAs<float>(call.outputs[0])[row * samples_ + sample] =
                    range_.clamp(sum + (hasBias_ ? viewAs<float>(call.inputs[3])[row] : 0));
            }
        }
    }

private:
    BcqRows weights_;
    std::int64_t samples_;
    ActivationRange<float> range_;
    bool hasBias_;
};

class BcqGather {
public:
    BcqGather(const Operands& operands, WorkspaceLayout& layout)
        : table_(operands, layout),
          positions_(operands.input(2)),
          count_(operands.input(2).elements()),
          takesRows_(normalAxis(operands.options().axis, 2) == 0) {}

    void run(const ForwardCall& call) const {
        float* output = viewAs<float>(call.outputs[0]).data();
        for (std::int64_t index = 0; takesRows_ && index < count_; ++index) {
            output =
                std::ranges::copy(table_.unpack(call, position(call, index, table_.layout.rows)), output).out;
        }
        for (std::int64_t row = 0; !takesRows_ && row < table_.layout.rows; ++row) {
            const std::span<const float> values = table_.unpack(call, row);
            for (std::int64_t index = 0; index < count_; ++index) {
                *output++ = values[position(call, index, std::ssize(values))];
            }
        }
    }

private:
    [[nodiscard]] std::int64_t position(const ForwardCall& call, std::int64_t index,
                                        std::int64_t size) const {
        return positions_.position(call.inputs[2], index, size);
    }

    BcqRows table_;
    ElementAccess positions_;
    std::int64_t count_;
    bool takesRows_;
};

}  // namespace

KernelRows binaryCodeKernels() {
    return {{OpCode::BCQ_FULLY_CONNECTED, {forwardKernelOf<BcqDense>, nullptr, "float32"}},
            {OpCode::BCQ_GATHER, {forwardKernelOf<BcqGather>, nullptr, "float32"}}};
}

}  // namespace arenascope
