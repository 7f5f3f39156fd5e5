#pragma once

#include "core/kernels/activation.h"
#include "core/kernels/fixed_point.h"

namespace arenascope {

/// QuantizedMultiplier::apply on whole vectors, with the same results, for outputs of one byte.
struct ByteRequantizer {
    ByteRequantizer() = default;

    /// There is a multiplier for each sum of a call.
    ByteRequantizer(std::span<const QuantizedMultiplier> multipliers, std::int32_t zeroPoint,
                    ActivationRange<std::int32_t> range);

    /// Returns how many outputs it wrote. It leaves to the caller those after the last whole vector, and all
    /// of them if a factor is a half or more, which is rare.
    std::size_t write(std::span<const std::int32_t> sums, const std::int32_t* biases,
                      std::byte* output) const;
    std::size_t write(std::span<const float> sums, const std::int32_t* biases, std::byte* output) const;

    std::vector<std::int32_t> mantissas;
    std::vector<std::int32_t> shiftsLessOne;
    std::int32_t zeroPoint = 0;
    ActivationRange<std::int32_t> range{};
};

}  // namespace arenascope
