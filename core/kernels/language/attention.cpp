#include <Eigen/Core>
#include <cmath>
#include <numeric>

#include "core/ir/operators/attention_layout.h"
#include "core/kernels/element_access.h"
#include "core/kernels/float_sums.h"
#include "core/kernels/kernel_table.h"
#include "core/kernels/layers/layer_kernel.h"

namespace arenascope {
namespace {

// ROPE and ATTENTION, by the steps of onert's kernels.

/// Turns pairs of values of one head by the angles of their places. `output` may be `input`.
void rotateHead(const float* input, float* output, const float* sines, const float* cosines,
                std::int64_t length, bool pairsNeighbours) {
    for (std::int64_t pair = 0; pair < length / 2; ++pair) {
        const std::int64_t first = pairsNeighbours ? 2 * pair : pair;
        const std::int64_t second = first + (pairsNeighbours ? 1 : length / 2);
        const float x = input[first];
        const float y = input[second];
        output[first] = x * cosines[first] - y * sines[first];
        output[second] = x * sines[second] + y * cosines[second];
    }
}

/// ONE's kernels read only the first row of each table.
ForwardKernel prepareRotation(const Operands& operands) {
    std::ranges::for_each(operands.inputs, [](const Tensor* input) { requireFloat32(*input); });
    return {[length = operands.input().shape.back(),
             pairsNeighbours = operands.options().ropeMode == 1](const ForwardCall& call) {
        const std::span<float> output = viewAs<float>(call.outputs[0]);
        for (std::int64_t first = 0; first < std::ssize(output); first += length) {
            rotateHead(&viewAs<float>(call.inputs[0])[first], &output[first],
                       viewAs<float>(call.inputs[1]).data(), viewAs<float>(call.inputs[2]).data(), length,
                       pairsNeighbours);
        }
    }};
}

/// One of attention's four weight matrices, as a FULLY_CONNECTED.
class Projection {
public:
    Projection(const Operands& operands, std::size_t slot, WorkspaceLayout& layout) : slot_(slot) {
        const Tensor values{.shape = {operands.input().shape[1], operands.input().shape[2]}};
        const Tensor& weights = operands.input(slot);
        require(weights.shape == Shape(2, values.shape[1]),
                "there is no kernel for weights that are not square, as {} is", weights.description());
        const Operator dense{.code = OpCode::FULLY_CONNECTED};
        kernel_ = kernelFor(dense)->prepareForward({&dense, {&values, &weights}, {&values}});
        workspace_ = layout.reserve<std::byte>(kernel_.workspace.value);
    }

    [[nodiscard]] Bytes keptBytes() const { return kernel_.packed; }

    void run(const ForwardCall& call, ConstData from, MutableData to) const {
        const std::array inputs{from, call.inputs[slot_]};
        kernel_.run({.inputs = inputs, .outputs = {&to, 1}, .workspace = workspace_.in(call.workspace)});
    }

private:
    std::size_t slot_;
    ForwardKernel kernel_;
    WorkspaceArray<std::byte> workspace_;
};

class Attention {
public:
    Attention(const Operands& operands, WorkspaceLayout& layout)
        : tokens_(operands.input().shape[1]),
          width_(operands.input().shape[2]),
          context_(operands.input(attention::keyCache).shape[1]),
          headLength_(operands.input(attention::keyCache).shape[3]),
          maskLength_(operands.input(attention::mask).elements() / std::max<std::int64_t>(tokens_, 1)),
          position_(operands.input(attention::position)) {
        for (const std::size_t slot : {attention::input, attention::cosines, attention::sines,
                                       attention::mask, attention::keyCache, attention::valueCache}) {
            requireFloat32(operands.input(slot));
        }
        const Tensor& cache = operands.input(attention::keyCache);
        require(cache.shape[0] == 1 && cache.shape[2] * headLength_ == width_ && width_ > 0 &&
                    headLength_ % 2 == 0,
                "there is no kernel for a cache of {} with an input of {}", shapeText(cache.shape),
                shapeText(operands.input().shape));
        require(operands.input(attention::cosines).elements() == tokens_ * headLength_ &&
                    operands.input(attention::sines).elements() == tokens_ * headLength_ &&
                    operands.input(attention::position).elements() > 0,
                "it needs a position, and {} cosines and sines for each token", headLength_);
        for (std::size_t slot = attention::queryWeights; slot <= attention::outputWeights; ++slot) {
            projections_.emplace_back(operands, slot, layout);
        }
        queries_ = layout.reserve<float>(tokens_, width_);
        mixed_ = layout.reserve<float>(tokens_, width_);
        scores_ = layout.reserve<float>(context_);
    }

    [[nodiscard]] Bytes keptBytes() const {
        return std::transform_reduce(projections_.begin(), projections_.end(), 0_B, std::plus{},
                                     std::mem_fn(&Projection::keptBytes));
    }

    void run(const ForwardCall& call) const {
        const std::int64_t position = position_.integer(call.inputs[attention::position], 0);
        if (position < 0 || position > std::min(context_, maskLength_) - tokens_) {
            throw RunError(fmt::format("the position {} is outside the cache and the mask, which hold {}",
                                       position, counted(std::min(context_, maskLength_), "token")));
        }
        const auto newRows = [&](std::size_t cache) {
            return viewAs<float>(call.state[cache]).subspan(position * width_, tokens_ * width_);
        };
        const std::span<float> queries = queries_.in(call.workspace);
        const std::span<float> keys = newRows(attention::keyCache);
        projections_[0].run(call, call.inputs[0], std::as_writable_bytes(queries));
        projections_[1].run(call, call.inputs[0], std::as_writable_bytes(keys));
        projections_[2].run(call, call.inputs[0], std::as_writable_bytes(newRows(attention::valueCache)));
        for (std::int64_t head = 0; head < tokens_ * width_; head += headLength_) {
            const std::int64_t angles = head / width_ * headLength_;
            for (float* values : {&queries[head], &keys[head]}) {
                rotateHead(values, values, &viewAs<float>(call.inputs[attention::sines])[angles],
                           &viewAs<float>(call.inputs[attention::cosines])[angles], headLength_, false);
            }
        }
        // onert reads whole blocks up to the row after the last token's, and only the mask hides the rest.
        const std::int64_t rows =
            std::min({((position + tokens_) / attention::rowsAtOnce + 1) * attention::rowsAtOnce, context_,
                      maskLength_});
        for (std::int64_t head = 0; head < tokens_ * width_; head += headLength_) {
            attend(call, head, rows);
        }
        projections_[3].run(call, std::as_bytes(mixed_.in(call.workspace)), call.outputs[0]);
    }

private:
    /// `head` is where one head of one token starts among the queries.
    void attend(const ForwardCall& call, std::int64_t head, std::int64_t rows) const {
        const auto rowOf = [&](std::size_t cache, std::int64_t row) {
            return &viewAs<float>(call.inputs[cache])[row * width_ + head % width_];
        };
        const float* query = &queries_.in(call.workspace)[head];
        const float* mask = &viewAs<float>(call.inputs[attention::mask])[head / width_ * maskLength_];
        Eigen::Map<Eigen::ArrayXf, Eigen::Aligned64> scores(scores_.in(call.workspace).data(), rows);
        const float scale = 1 / std::sqrt(static_cast<float>(headLength_));
        for (std::int64_t row = 0; row < rows; ++row) {
            scores[row] = dotProduct(query, rowOf(attention::keyCache, row), headLength_) * scale + mask[row];
        }
        scores = (scores - scores.maxCoeff()).exp();
        const float total = scores.sum();
        float* __restrict mixed = &mixed_.in(call.workspace)[head];
        std::fill_n(mixed, headLength_, 0.0F);
        for (std::int64_t row = 0; row < rows; ++row) {
            const float* values = rowOf(attention::valueCache, row);
            // Eigen's exp never gives 0, and sums of subnormal numbers are very slow.
            const float share = scores[row] < 1e-30F ? 0 : scores[row] / total;
            for (std::int64_t at = 0; at < headLength_; ++at) {
                mixed[at] += share * values[at];
            }
        }
    }

    std::int64_t tokens_;
    std::int64_t width_;
    std::int64_t context_;
    std::int64_t headLength_;
    std::int64_t maskLength_;
    ElementAccess position_;
    std::vector<Projection> projections_;
    WorkspaceArray<float> queries_;
    WorkspaceArray<float> mixed_;
    WorkspaceArray<float> scores_;
};

}  // namespace

KernelRows attentionKernels() {
    return {
        {OpCode::ROPE, {prepareRotation, nullptr, "float32"}},
        {OpCode::ATTENTION, {forwardKernelOf<Attention>, nullptr, "float32; narrower and block weights"}}};
}

}  // namespace arenascope
