#pragma once

#include "core/ir/operands.h"
#include "core/kernels/activation.h"
#include "core/kernels/fixed_point.h"
#include "core/kernels/kernel.h"
#include "core/kernels/products/byte_requantizer.h"
#include "core/kernels/workspace_layout.h"

namespace arenascope {

/// Which inputs of an operator play which part.
struct LayerSlots {
    std::size_t input = 0;
    std::size_t weights = 1;
    std::size_t bias = 2;
};

/// From a quantised layer's sums to its output's scale: `count` of them, which go round the channels.
std::vector<QuantizedMultiplier> layerMultipliers(const Operands& operands, LayerSlots slots,
                                                  std::int64_t channels, std::int64_t count);

/// Turns sums of products into outputs: it adds the bias, scales, rounds and applies the fused activation.
class OutputStage {
public:
    OutputStage(const Operands& operands, LayerSlots slots, std::int64_t channels, WorkspaceLayout& layout);

    /// Once a call, before `write`.
    void loadBias(const ForwardCall& call) const;

    /// After `loadBias`: takes `factor` times each channel's value off its int32 bias.
    void lowerBias(const ForwardCall& call, std::span<const std::int32_t> values, std::int32_t factor) const;

    /// `sums` are whole pixels, and go to output 0 from element `first` on.
    template <typename Sum>
    void write(std::span<const Sum> sums, std::int64_t first, const ForwardCall& call) const;

private:
    void prepareMultipliers(const Operands& operands, LayerSlots slots);

    template <typename Stored, typename Sum>
    void writeIntegers(std::span<const Sum> sums, MutableData bias, std::byte* output,
                       std::size_t from = 0) const;

    ElementType outputType_;
    std::int64_t channels_;
    /// The lists below repeat the channels up to this length, so that few channels still make long loops.
    std::int64_t period_;
    std::optional<std::size_t> biasSlot_;
    bool wide_ = false;  ///< Sums and bias have 64 bits.
    WorkspaceArray<std::byte> bias_;

    std::vector<float> scales_;  ///< Of the weights: not 1 if they are integers under a float input.
    ActivationRange<float> realRange_{};

    std::vector<QuantizedMultiplier> multipliers_;
    std::int32_t zeroPoint_ = 0;
    ActivationRange<std::int32_t> storedRange_{};
    ByteRequantizer requantizer_;
};

}  // namespace arenascope
