#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

namespace arenascope {

/// What a pattern's placeholders stood for.
struct LogFields {
    std::vector<std::int64_t> numbers;
    std::string word;
    std::string_view rest;  ///< What follows the match.
};

/// In `pattern`, # is a number that 32 bits can hold, @ is a word, and a space is any number of spaces.
std::optional<LogFields> matchLogStart(std::string_view text, std::string_view pattern);

struct LogLine {
    std::string_view text;
    std::int64_t number = 0;
    bool isWhole = true;  ///< False for a last line without its end, which may be cut short.

    [[nodiscard]] bool has(std::string_view part) const { return text.find(part) != std::string_view::npos; }
    [[nodiscard]] bool hasAny(std::initializer_list<std::string_view> parts) const;

    /// Matches what follows `mark`, wherever in the line that stands.
    [[nodiscard]] std::optional<LogFields> after(std::string_view mark, std::string_view pattern) const;
    [[nodiscard]] std::string wordBefore(std::size_t end) const;

    /// Its beginning, fit to be shown.
    [[nodiscard]] std::string quoted() const;
};

}  // namespace arenascope
