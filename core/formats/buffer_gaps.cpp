#include "core/formats/buffer_gaps.h"

#include <algorithm>

#include "core/base/numbers.h"

namespace arenascope {
namespace {

std::pair<std::int64_t, std::int64_t> numberPair(std::string_view text, char separator) {
    const std::size_t middle = text.find(separator, 1);
    require(middle != std::string_view::npos,
            "it should look like 2-8, or like 2-8@0:64 if the buffer keeps some bytes");
    return {parseNumber<std::int64_t>(text.substr(0, middle)),
            parseNumber<std::int64_t>(text.substr(middle + 1))};
}

Stay parseGap(std::string_view text, const Stay& lifetime, bool endsIncluded) {
    const std::size_t at = text.find('@');
    const auto [lower, end] = numberPair(text.substr(0, at), '-');
    const int past = endsIncluded ? 1 : 0;
    require(lifetime.lower <= lower && end < INT64_MAX && lower <= end + past && end + past <= lifetime.upper,
            "it must run forwards, and lie within the buffer's life");
    Stay gap{lower, end + past};
    if (at != std::string_view::npos) {
        const auto [first, last] = numberPair(text.substr(at + 1), ':');
        require(0 <= first && first <= last && Bytes(last) <= lifetime.past,
                "its bytes must lie within the buffer's {}", lifetime.past);
        gap.first = Bytes(first);
        gap.past = Bytes(last);
    }
    return gap;
}

}  // namespace

std::vector<Stay> staysBetweenGaps(const Stay& lifetime, std::string_view gaps, bool endsIncluded) {
    std::vector<Stay> listed;
    for (gaps = trimmed(gaps); !gaps.empty(); gaps = trimmed(gaps)) {
        const std::string_view word = gaps.substr(0, gaps.find_first_of(" \t"));
        listed.push_back(within([&] { return fmt::format("the gap '{}'", word); },
                                [&] { return parseGap(word, lifetime, endsIncluded); }));
        gaps.remove_prefix(word.size());
    }
    std::ranges::sort(listed, {}, [](const Stay& gap) { return std::pair(gap.lower, gap.upper); });
    std::vector<Stay> stays;
    std::int64_t time = lifetime.lower;
    for (const Stay& gap : listed) {
        require(gap.lower >= time, "two of its gaps overlap at time {}", gap.lower);
        stays.insert(stays.end(), {{time, gap.lower, lifetime.first, lifetime.past}, gap});
        time = gap.upper;
    }
    stays.push_back({time, lifetime.upper, lifetime.first, lifetime.past, listed.empty()});
    std::erase_if(stays,
                  [](const Stay& stay) { return stay.lower == stay.upper || stay.first == stay.past; });
    return stays;
}

}  // namespace arenascope
