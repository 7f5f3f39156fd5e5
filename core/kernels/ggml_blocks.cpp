#include "core/kernels/ggml_blocks.h"

#include <Eigen/Core>

namespace arenascope {

std::uint16_t toHalf(float value) {
    return Eigen::numext::bit_cast<std::uint16_t>(Eigen::half(value));
}

float ggmlWeight(ElementType type, ConstData blocks, std::int64_t index) {
    const ConstData block = blocks.subspan(index / blockLength * blockBytesOf(type), blockBytesOf(type));
    const std::int64_t place = index % blockLength;
    const float scale = fromHalf(viewAs<std::uint16_t>(block)[0]);
    if (type == ElementType::GgmlQ8 || type == ElementType::GgmlQ8WithSum) {
        return scale * static_cast<float>(viewAs<std::int8_t>(block.last(blockLength))[place]);
    }
    constexpr int half = blockLength / 2;
    const auto nibble =
        static_cast<float>(viewAs<std::uint8_t>(block.last(half))[place % half] >> (place / half * 4) & 0xF);
    return type == ElementType::GgmlQ4 ? scale * (nibble - 8)
                                       : scale * nibble + fromHalf(viewAs<std::uint16_t>(block)[1]);
}

}  // namespace arenascope
