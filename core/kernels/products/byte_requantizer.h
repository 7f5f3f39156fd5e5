#pragma once

#include "core/kernels/activation.h"
#include "core/kernels/fixed_point.h"

namespace arenascope {

/// QuantizedMultiplier::apply on whole vectors, with the same results, for outputs of one byte.
class ByteRequantizer {
public:
    ByteRequantizer() = default;

    /// There is a multiplier for each sum of a call.
    ByteRequantizer(std::span<const QuantizedMultiplier> multipliers, std::int32_t zeroPoint,
                    ActivationRange<std::int32_t> range);

    /// Returns how many outputs it wrote. It leaves to the caller those after the last whole vector, and all
    /// of them if a factor is a half or more, which is rare.
    template <typename Sum>
    std::size_t write(std::span<const Sum> sums, const std::int32_t* biases, std::byte* output) const;

private:
    std::vector<std::int32_t> mantissas_;
    std::vector<std::int32_t> shiftsLessOne_;
    std::int32_t zeroPoint_ = 0;
    ActivationRange<std::int32_t> range_{};
};

}  // namespace arenascope
