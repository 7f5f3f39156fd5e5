#include "core/formats/log_line.h"

#include <algorithm>
#include <charconv>

#include "core/base/text.h"

namespace arenascope {
namespace {

constexpr std::string_view logWordCharacters =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-";

}  // namespace

std::optional<LogFields> matchLogStart(std::string_view text, std::string_view pattern) {
    constexpr std::size_t longestWord = 100;
    LogFields fields;
    for (const char wanted : pattern) {
        std::size_t length = 1;
        if (wanted == ' ') {
            length = std::min(text.find_first_not_of(" \t"), text.size());
        } else if (wanted == '@') {
            const std::string_view start = text.substr(0, longestWord);
            fields.word = start.substr(0, start.find_first_not_of(logWordCharacters));
            length = fields.word.size();
        } else if (wanted == '#') {
            std::int64_t& number = fields.numbers.emplace_back();
            const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
            if (error != std::errc{} || number < INT32_MIN || number > UINT32_MAX) {
                return std::nullopt;
            }
            length = static_cast<std::size_t>(end - text.data());
        } else if (!text.starts_with(wanted)) {
            return std::nullopt;
        }
        text.remove_prefix(length);
    }
    fields.rest = text;
    return fields;
}

bool LogLine::hasAny(std::initializer_list<std::string_view> parts) const {
    return std::ranges::any_of(parts, [&](std::string_view part) { return has(part); });
}

std::optional<LogFields> LogLine::after(std::string_view mark, std::string_view pattern) const {
    const std::size_t at = text.find(mark);
    return at == std::string_view::npos ? std::nullopt
                                        : matchLogStart(text.substr(at + mark.size()), pattern);
}

std::string LogLine::wordBefore(std::size_t end) const {
    const std::string_view start = text.substr(0, end);
    return std::string(start.substr(start.find_last_not_of(logWordCharacters) + 1));
}

std::string LogLine::quoted() const {
    constexpr std::size_t longestQuote = 300;
    return printable(text.substr(0, longestQuote));
}

}  // namespace arenascope
