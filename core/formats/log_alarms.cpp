#include "core/formats/log_alarms.h"

#include <algorithm>
#include <set>
#include <vector>

#include "core/base/text.h"

namespace arenascope {
namespace {

using LogWords = std::vector<std::string_view>;

LogWords wordsOfLogLine(std::string_view line) {
    constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz0123456789";
    LogWords words;
    for (std::size_t at = 0; (at = line.find_first_of(letters, at)) != std::string_view::npos;) {
        words.push_back(line.substr(at, line.find_first_not_of(letters, at) - at));
        at += words.back().size();
    }
    return words;
}

bool isAlarming(std::string_view before, std::string_view word, std::string_view after) {
    static const std::set<std::string_view> alarming{
        "abort", "aborted",   "assert",       "assertion", "busfault", "cannot",      "couldn",
        "error", "exception", "fail",         "failed",    "fails",    "failure",     "fatal",
        "fault", "hardfault", "ktfliteerror", "panic",     "unable",   "unsupported", "usagefault"};
    if (word == "not") {
        return before == "could" || after == "enough" || after == "equal" || after == "supported";
    }
    return alarming.contains(word) && before != "no" && before != "without";
}

}  // namespace

Alarm alarmIn(std::string_view line) {
    constexpr std::size_t longestLine = 1000;
    const std::string lower = lowerCase(line.substr(0, longestLine));
    const LogWords words = wordsOfLogLine(lower);
    const bool namesCall =
        std::ranges::any_of(std::array{"allocatetensors", "allocate_tensors", "allocate tensors", "invoke"},
                            [&](const char* call) { return lower.find(call) != std::string::npos; });
    for (std::size_t index = 0; index < words.size(); ++index) {
        const std::string_view before = index > 0 ? words[index - 1] : "";
        const std::string_view word = words[index];
        const std::string_view after = index + 1 < words.size() ? words[index + 1] : "";
        const bool isBadStatus =
            (word == "returned" || word == "status") && !after.empty() && after[0] >= '1' && after[0] <= '9';
        if (namesCall && (isBadStatus || isAlarming(before, word, after))) {
            return Alarm::OfInterpreter;
        }
        // "0 failed" and "error: 0.01" are counts and measures.
        if (isAlarming(before, word, after) && before != "0" && after != "0") {
            return Alarm::OfAnything;
        }
    }
    return Alarm::None;
}

}  // namespace arenascope
