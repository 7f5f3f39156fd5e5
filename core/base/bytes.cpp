#include "core/base/bytes.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>

#include "core/base/error.h"

namespace arenascope {
namespace {

constexpr double largestSize = 0x1p53;

/// Commas count as separators only between groups of three digits, so "0,5MB" is not misread.
std::string withoutDigitSeparators(std::string_view text) {
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::size_t groupEnd = std::min(text.find_first_not_of("0123456789", at + 1), text.size());
        const bool groups = text[at] == ',' && groupEnd == at + 4 && !plain.empty() && plain != "0";
        if (text[at] != '_' && !groups) {
            plain += text[at];
        }
    }
    return plain;
}

}  // namespace

std::string roundedSize(Bytes size) {
    if (std::abs(size.value) < 1024) {
        return fmt::format("{} B", size);
    }
    constexpr std::array units{"KiB", "MiB", "GiB", "TiB"};
    double amount = static_cast<double>(size.value) / 1024;
    std::size_t unit = 0;
    for (; std::abs(amount) >= 1024 && unit + 1 < units.size(); ++unit) {
        amount /= 1024;
    }
    return fmt::format("{:.{}f} {}", amount, unit == 0 ? 1 : 2, units[unit]);
}

std::string groupedDigits(std::int64_t number) {
    std::string text = std::to_string(number);
    const std::ptrdiff_t firstDigit = number < 0 ? 1 : 0;
    for (std::ptrdiff_t at = std::ssize(text) - 3; at > firstDigit; at -= 3) {
        text.insert(text.begin() + at, ',');
    }
    return text;
}

std::string exactSize(Bytes size) {
    const std::string exact = counted(size.value, "byte");
    return std::abs(size.value) < 1024 ? exact : fmt::format("{} ({})", exact, roundedSize(size));
}

Bytes parseSize(std::string_view text) {
    static const std::map<std::string, double, std::less<>> units{
        {"", 1},     {"b", 1},      {"byte", 1},     {"bytes", 1}, {"k", 0x1p10}, {"kib", 0x1p10},
        {"kb", 1e3}, {"m", 0x1p20}, {"mib", 0x1p20}, {"mb", 1e6},  {"g", 0x1p30}, {"gib", 0x1p30},
        {"gb", 1e9}, {"t", 0x1p40}, {"tib", 0x1p40}, {"tb", 1e12}};
    const std::string plain = withoutDigitSeparators(lowerCase(trimmed(text)));
    const bool hexadecimal = plain.starts_with("0x");
    const char* end = plain.data() + plain.size();
    double amount = 0;
    const auto parsed = hexadecimal ? std::from_chars(plain.data() + 2, end, amount, std::chars_format::hex)
                                    : std::from_chars(plain.data(), end, amount);
    const auto unit = units.find(trimmed({parsed.ptr, end}));
    require(parsed.ec == std::errc{} && unit != units.end() && amount >= 0,
            "'{}' is not a size; write it like 49152, 48KiB, 0.5MB or 0xC000", text);
    require(amount * unit->second <= largestSize, "'{}' is too large a size", text);
    require(unit->second > 1 || amount == std::floor(amount), "'{}' is not a whole number of bytes", text);
    return Bytes(std::llround(amount * unit->second));
}

}  // namespace arenascope
