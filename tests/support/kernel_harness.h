#pragma once

#include <random>

#include "core/kernels/kernel.h"
#include "core/model_file/building/model_builder.h"

namespace arenascope::testing {

/// A tensor's elements as they are stored, whatever their type.
using Values = std::vector<double>;

/// Infinite if the lengths differ, or if only one of a pair is NaN.
double largestDifference(const Values& left, const Values& right);

struct BackwardSetup {
    std::vector<std::size_t> wanted{0};  ///< Input slots.
    bool add = false;  ///< The gradients hold something already, which the result leaves out.
    std::optional<std::size_t> inPlace;  ///< This slot's gradient lies in the bytes of the output's.
    TrainedPart part = TrainedPart::All;
};

/// Runs the kernels of a graph's last operator with no plan, on operands at odd addresses. Inputs start as
/// seeded random values, floats within [-1, 1]; variables start at zero and keep their state. Kernels may
/// pack constants, so weights whose gradient is wanted must be inputs.
class KernelHarness {
public:
    /// Fails if the operator breaks its rule.
    explicit KernelHarness(ModelBuilder builder, unsigned seed = 1);
    KernelHarness(const KernelHarness&) = delete;

    [[nodiscard]] const Operands& operands() const { return operands_; }
    [[nodiscard]] Values input(std::size_t slot) const;
    void setInput(std::size_t slot, const Values& values);

    Values forward(std::size_t output = 0);

    /// With output 0 starting `distance` below the bytes of that input.
    Values forwardOver(std::size_t slot, Bytes distance);

    /// By slot; a repeated input has its whole gradient in each. The kernel gets only what the rule's
    /// BackwardNeeds promise it.
    std::vector<Values> backward(const Values& outputGradient, const BackwardSetup& setup = {});

    /// How far `backward` is from finite differences of `forward`, relative to the larger of 1 and the
    /// gradient. Kinks are skipped; the result is infinite if that leaves nothing.
    double gradientError(const BackwardSetup& setup = {});

private:
    /// Bytes at an odd address, with nothing of ours behind them.
    class OddBytes {
    public:
        explicit OddBytes(Bytes size = {}) : storage_(size.count() + 1, std::byte{0x7F}) {}
        OddBytes(ElementType type, const Values& values);
        [[nodiscard]] MutableData data() { return std::span(storage_).subspan(1); }
        [[nodiscard]] ConstData data() const { return std::span(storage_).subspan(1); }

    private:
        std::vector<std::byte> storage_;
    };

    Values randomValues(ElementType type, std::int64_t count);
    std::vector<ConstData> inputBytes();
    void runForward(const std::vector<ConstData>& inputs, const std::vector<MutableData>& outputs);

    ModelBuilder builder_;
    Operands operands_;
    ForwardKernel kernel_;
    std::map<const Tensor*, OddBytes> bytes_;
    std::mt19937 random_;
};

}  // namespace arenascope::testing
