#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace arenascope {

/// Of point and comma, one marks a file's decimals, and the other may group its digits.
enum class DecimalMark : std::int8_t { Unknown, Point, Comma };

/// Whether the text is a number under either mark.
bool looksLikeNumber(std::string_view text);

struct Quantity {
    std::string_view number;
    std::string_view unit;
};

/// The parts of "1013 hPa", "4KiB", "20 %" or "$5". Nothing for a bare number, a date or a word.
std::optional<Quantity> splitQuantity(std::string_view text);

/// Point for "0.5" and "1,024,000", Comma for "0,5"; Unknown for "12", "1,024" and what is no number.
DecimalMark decimalMarkOf(std::string_view text);

/// "1024.5" for "1.024,5" or "+1 024.5". Fails on what is no number, or could be two different ones.
std::string plainNumber(std::string_view text, DecimalMark mark);

/// Reads a plain number such as "1024", "1024.0" or "1.024e3". Fails on "1.02e3", which may have been
/// rounded.
std::int64_t wholeNumberOf(std::string_view plain);

}  // namespace arenascope
