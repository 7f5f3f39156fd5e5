#include "core/base/text.h"

#include <algorithm>
#include <cctype>
#include <locale>

namespace arenascope {

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(),
                           [](char letter) { return std::tolower(letter, std::locale::classic()); });
    return lower;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blanks);
    return first == std::string_view::npos ? std::string_view{}
                                           : text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

std::string counted(std::int64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", groupedDigits(count), noun, count == 1 ? "" : "s");
}

std::string fractionText(double fraction) {
    // Rounding to whole numbers would show 0.4 % as 0 % and 99.6 % as 100 %.
    const bool nearAnEnd = (fraction > 0 && fraction < 0.01) || (fraction > 0.99 && fraction < 1);
    return nearAnEnd ? fmt::format("{:.1f} %", std::clamp(100 * fraction, 0.1, 99.9))
                     : fmt::format("{:.0f} %", 100 * fraction);
}

std::string printable(std::string_view text) {
    std::string safe(text);
    std::ranges::replace_if(
        safe, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, '?');
    return safe;
}

}  // namespace arenascope
