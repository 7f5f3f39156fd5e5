#pragma once

#include <fmt/format.h>
#include <string>
#include <string_view>

#include "core/base/bytes.h"
#include "core/base/index.h"

namespace arenascope {

std::string lowerCase(std::string_view text);
std::string_view trimmed(std::string_view text);

/// "1 buffer", "1,200 buffers".
std::string counted(std::int64_t count, std::string_view noun);

/// "12 %", "0.4 %".
std::string fractionText(double fraction);

/// A name from a file with its control characters replaced, so that it cannot steer a terminal.
std::string printable(std::string_view text);

}  // namespace arenascope

// Sizes and indexes format as their plain numbers.
template <>
struct fmt::formatter<arenascope::Bytes> : fmt::formatter<std::int64_t> {
    auto format(arenascope::Bytes size, fmt::format_context& context) const {
        return fmt::formatter<std::int64_t>::format(size.value, context);
    }
};

template <typename Tag>
struct fmt::formatter<arenascope::Index<Tag>> : fmt::formatter<std::int32_t> {
    auto format(arenascope::Index<Tag> index, fmt::format_context& context) const {
        return fmt::formatter<std::int32_t>::format(index.value, context);
    }
};
