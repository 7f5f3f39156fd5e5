#pragma once

#include "core/devices/device.h"
#include "core/ir/tensor.h"

// The estimates in this folder follow the kernels' loops. Each term says how often a loop goes round, and
// what one round takes. Those figures are fitted to an emulator's counts, as docs/performance.md describes.
// The term that counts once has the interpreter's share, and the kernel's work to find its operands.
namespace arenascope::tflm {

/// The instructions of a piece of code on a Cortex-M4 and on a Cortex-M55. The last two are left out where
/// the code is not for floats.
struct PerBuild {
    double bytesOnDsp;
    double bytesOnHelium;
    double floatsOnDsp = 0;
    double floatsOnHelium = 0;
};

/// Adds up the instructions of an operator.
class Tally {
public:
    /// Any type that is wider than a byte takes the figures for floats.
    Tally(Simd simd, Bytes element)
        : simd_(simd),
          column_(element == 1_B ? (hasHelium() ? &PerBuild::bytesOnHelium : &PerBuild::bytesOnDsp)
                                 : (hasHelium() ? &PerBuild::floatsOnHelium : &PerBuild::floatsOnDsp)) {}

    void add(std::int64_t times, const PerBuild& each) { sum_ += static_cast<double>(times) * each.*column_; }
    void addInstructions(std::int64_t instructions) { sum_ += static_cast<double>(instructions); }

    [[nodiscard]] Simd simd() const { return simd_; }
    [[nodiscard]] bool hasHelium() const { return simd_ == Simd::Helium; }
    [[nodiscard]] std::int64_t total() const { return static_cast<std::int64_t>(sum_); }

private:
    Simd simd_;
    double PerBuild::*column_;
    double sum_ = 0;
};

}  // namespace arenascope::tflm
