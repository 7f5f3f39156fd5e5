#pragma once

#include <bit>
#include <cstring>

#include "core/base/error.h"

namespace arenascope {

static_assert(std::endian::native == std::endian::little, "the runtimes' files are little-endian");

/// `length` bytes of a file, which must hold them. `what` names them in the error.
inline ConstData packedBytes(ConstData file, std::size_t offset, std::size_t length, std::string_view what) {
    require(offset <= file.size() && length <= file.size() - offset,
            "the file ends at byte {}, but {} should lie at bytes {} to {}", file.size(), what, offset,
            offset + length);
    return file.subspan(offset, length);
}

template <typename Number>
Number packedNumber(ConstData file, std::size_t offset, std::string_view what) {
    Number number{};
    std::memcpy(&number, packedBytes(file, offset, sizeof(Number), what).data(), sizeof(Number));
    return number;
}

template <typename Number>
void appendPacked(std::string& file, Number number) {
    file += asText(std::as_bytes(std::span(&number, 1)));
}

}  // namespace arenascope
