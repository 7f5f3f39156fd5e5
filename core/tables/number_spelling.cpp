#include "core/tables/number_spelling.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include "core/base/numbers.h"

namespace arenascope {
namespace {

std::string_view takeDigits(std::string_view& text) {
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    return digits;
}

bool takePrefix(std::string_view& text, std::initializer_list<std::string_view> choices) {
    const auto* found =
        std::ranges::find_if(choices, [&](std::string_view one) { return text.starts_with(one); });
    text.remove_prefix(found == choices.end() ? 0 : found->size());
    return found != choices.end();
}

std::optional<std::string> respellNumber(std::string_view text, DecimalMark mark) {
    const bool comma = mark == DecimalMark::Comma;
    std::string plain = takePrefix(text, {"-", "\u2212"}) ? "-" : "";
    if (plain.empty()) {
        takePrefix(text, {"+"});
    }
    const std::string_view leading = takeDigits(text);
    plain += leading;
    const bool mayGroup = !leading.empty() && leading.size() <= 3 && leading.front() != '0';
    while (mayGroup && takePrefix(text, {comma ? "." : ",", " ", "'", "\u00a0", "\u202f", "\u2019"})) {
        const std::string_view group = takeDigits(text);
        if (group.size() != 3) {
            return std::nullopt;
        }
        plain += group;
    }
    if (takePrefix(text, {comma ? "," : "."})) {
        plain += '.';
        plain += takeDigits(text);
    }
    if (!text.empty() && text.front() != 'e' && text.front() != 'E') {
        return std::nullopt;
    }
    plain += text;
    double value = 0;
    const char* end = plain.data() + plain.size();
    const bool whole = !plain.empty() && std::from_chars(plain.data(), end, value).ptr == end;
    return whole ? std::optional(plain) : std::nullopt;
}

}  // namespace

bool looksLikeNumber(std::string_view text) {
    return respellNumber(text, DecimalMark::Point) || respellNumber(text, DecimalMark::Comma);
}

std::optional<Quantity> splitQuantity(std::string_view text) {
    if (std::string_view rest = text; takePrefix(rest, {"$", "\u20ac", "\u00a3", "\u00a5"})) {
        const Quantity price{trimmed(rest), text.substr(0, text.size() - rest.size())};
        return looksLikeNumber(price.number) ? std::optional(price) : std::nullopt;
    }
    // A unit has no digit, except for a power at its end, as in m/s2.
    const std::size_t lastDigit =
        text.substr(0, text.empty() ? 0 : text.size() - 1).find_last_of("0123456789");
    if (lastDigit == std::string_view::npos || looksLikeNumber(text)) {
        return std::nullopt;
    }
    std::string_view rest = trimmed(text.substr(lastDigit + 1));
    takePrefix(rest, {"\u00a0", "\u202f"});
    const Quantity quantity{text.substr(0, lastDigit + 1), rest};
    const bool isUnit = quantity.unit.find_first_of("0123456789.,:/-_") != 0 && !quantity.unit.empty() &&
                        quantity.unit.find_first_of(";\t") == std::string_view::npos;
    return isUnit && looksLikeNumber(quantity.number) ? std::optional(quantity) : std::nullopt;
}

DecimalMark decimalMarkOf(std::string_view text) {
    if (text.find_first_of(".,") == std::string_view::npos) {
        return DecimalMark::Unknown;
    }
    const bool point = respellNumber(text, DecimalMark::Point).has_value();
    if (point == respellNumber(text, DecimalMark::Comma).has_value()) {
        return DecimalMark::Unknown;
    }
    return point ? DecimalMark::Point : DecimalMark::Comma;
}

std::string plainNumber(std::string_view text, DecimalMark mark) {
    require(!text.empty(), "the field is empty; it needs a number");
    std::optional<std::string> plain = respellNumber(text, mark);
    if (!plain) {
        require(!looksLikeNumber(text), "'{}' does not go with the decimal {} of the file's other numbers",
                text, mark == DecimalMark::Comma ? "comma" : "point");
        fail("'{}' is not a number", text);
    }
    if (mark == DecimalMark::Unknown && text.find_first_of(".,") != std::string_view::npos) {
        const std::optional<std::string> other = respellNumber(text, DecimalMark::Comma);
        require(plain == other,
                "'{}' is ambiguous: it may mean {} or {}; save numbers without grouping their digits", text,
                *plain, other.value_or(""));
    }
    return *plain;
}

std::int64_t wholeNumberOf(std::string_view plain) {
    const std::string_view mantissa = plain.substr(0, plain.find_first_of("eE"));
    if (mantissa.size() == plain.size()) {
        const std::size_t lastSignificant = plain.find_last_not_of('0');
        const bool zeroFraction = lastSignificant != std::string_view::npos && plain[lastSignificant] == '.';
        return parseNumber<std::int64_t>(zeroFraction ? plain.substr(0, lastSignificant) : plain);
    }
    constexpr double largestExact = 0x1p53;
    const auto value = parseNumber<double>(plain);
    require(std::abs(value) <= largestExact && value == std::floor(value),
            "'{}' is not a whole number in range", plain);
    const auto digits =
        std::ranges::count_if(mantissa, [](char letter) { return letter >= '0' && letter <= '9'; });
    require(std::abs(value) < std::pow(10, digits),
            "'{}' may have been rounded by a spreadsheet; save it with all its digits", plain);
    return static_cast<std::int64_t>(value);
}

}  // namespace arenascope
