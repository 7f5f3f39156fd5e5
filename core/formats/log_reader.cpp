#include "core/formats/log_reader.h"

#include <algorithm>
#include <charconv>

#include "core/base/error.h"
#include "core/formats/log_alarms.h"

namespace arenascope {
namespace {

constexpr std::string_view logWordCharacters =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-";

/// What a pattern's placeholders stood for.
struct LogFields {
    std::vector<std::int64_t> numbers;
    std::string word;
};

/// In `pattern`, # is a number that 32 bits can hold, @ is a word, and a space is any number of spaces.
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
    return fields;
}

/// Without colour codes, and without the zero bytes that a reset leaves on a serial line. The non-breaking
/// spaces of a log that was copied from a web page become plain ones.
std::string plainLogText(std::string_view text) {
    std::string plain;
    plain.reserve(text.size());
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text.substr(at).starts_with("\x1b[")) {
            at = std::min(text.find_first_not_of("0123456789;", at + 2), text.size());
        } else if (text.substr(at).starts_with("\u00a0")) {
            plain += ' ';
            ++at;
        } else if (text[at] != '\0') {
            plain += text[at];
        }
    }
    return plain;
}

class LogReader {
public:
    DeviceLog read(std::string_view text) && {
        while (!text.empty()) {
            const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
            line_ = trimmed(text.substr(0, end));
            lineIsWhole_ = end < text.size();
            ++lineNumber_;
            readFailure();
            readRecording();
            readPlan();
            readProfile();
            text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
        }
        if (log_.failure.cause == FailureCause::None) {
            log_.failure = unexplained_;
        }
        return std::move(log_);
    }

private:
    using Shortage = DeviceLog::Shortage;

    [[nodiscard]] bool has(std::string_view part) const { return line_.find(part) != std::string_view::npos; }

    [[nodiscard]] bool hasAny(std::initializer_list<std::string_view> parts) const {
        return std::ranges::any_of(parts, [&](std::string_view part) { return has(part); });
    }

    /// Matches what follows `mark`, wherever in the line that stands.
    [[nodiscard]] std::optional<LogFields> after(std::string_view mark, std::string_view pattern) const {
        const std::size_t at = line_.find(mark);
        return at == std::string_view::npos ? std::nullopt
                                            : matchLogStart(line_.substr(at + mark.size()), pattern);
    }

    [[nodiscard]] std::string wordBefore(std::size_t end) const {
        const std::string_view start = line_.substr(0, end);
        return std::string(start.substr(start.find_last_not_of(logWordCharacters) + 1));
    }

    /// The line ends with the missing bytes, which may be cut short, so we take them from the available ones.
    /// Those are printed as unsigned, though they can be negative.
    [[nodiscard]] std::optional<Shortage> shortage() const {
        if (const auto fields = after("Too many buffers", " (max is #)"); fields && fields->numbers[0] >= 0) {
            return Shortage{.kind = Shortage::Kind::PlannerRecords, .buffersThatFit = fields->numbers[0]};
        }
        for (const auto& [mark, kind] : {std::pair{"tail memory", Shortage::Kind::Tail},
                                         std::pair{"temp memory", Shortage::Kind::Temporary},
                                         std::pair{"resize buffer", Shortage::Kind::Resize}}) {
            if (const auto fields = after(mark, ". Requested: #, available #,")) {
                const std::int64_t requested = fields->numbers[0];
                return Shortage{kind, Bytes(requested),
                                Bytes(static_cast<std::uint32_t>(requested - fields->numbers[1]))};
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] FailureCause cause() const {
        // The first of these are the causes. The others follow from them, and count if the log begins late.
        if (hasAny({"Failed to allocate tail",
                    "Failed to allocate temp",
                    "Failed to resize buffer",
                    "Too many buffers (max",
                    "Arena size is too small",
                    "Failed to allocate memory. Requested",
                    "Failed to allocate memory for context->",
                    "Failed to allocate memory for node_and",
                    "Failed to allocate memory for memory planning",
                    "Failed to allocate memory for persistent",
                    "Failed to allocate variable tensor",
                    "Failed to allocate memory for tensor_info",
                    "Failed to allocate memory for allocation_info",
                    "Failed to allocate memory for model metadata",
                    "Failed to allocate resource buffer",
                    "Unable to allocate TfLiteAffine",
                    "Unable to allocate quantization",
                    ": failed to allocate memory for ",
                    "Failed starting model allocation",
                    "Failed to populate a ",
                    "Failed to initialize input tensor",
                    "Failed to initialize output tensor"})) {
            return FailureCause::ArenaTooSmall;
        }
        if (hasAny({"requires resource variables", "Maximum resource variable count"})) {
            return FailureCause::MissingVariables;
        }
        if (hasAny({"Didn't find op for", "Failed to get registration from op code"})) {
            return FailureCause::MissingOperator;
        }
        const bool isCheckOfAKernel =
            has("tensorflow/lite/") && hasAny({"was not true", " != ", "not supported"});
        if (isCheckOfAKernel || after("ype ", "@ (#) not supported") ||
            hasAny({"not supported on TFLite Micro", ") failed to prepare", ") failed to invoke"})) {
            return FailureCause::Refused;
        }
        return FailureCause::None;
    }

    [[nodiscard]] DeviceLog::Failure failureHere(FailureCause cause) const {
        constexpr std::size_t longestQuote = 300;
        return {cause, lineNumber_, printable(line_.substr(0, longestQuote)), shortage()};
    }

    void readFailure() {
        DeviceLog::Failure& failure = log_.failure;
        if (failure.cause == FailureCause::None) {
            if (const FailureCause found = cause(); found != FailureCause::None) {
                failure = failureHere(found);
            } else if (const Alarm alarm = alarmIn(line_); alarm > alarm_) {
                alarm_ = alarm;
                unexplained_ = failureHere(FailureCause::Unknown);
            }
        }
        if (failure.cause == FailureCause::None || !failure.operatorType.empty()) {
            return;
        }
        if (failure.cause == FailureCause::MissingOperator) {
            auto named = after("builtin opcode", " '@'");
            named = named || !lineIsWhole_ ? named : after("registration from op code", " @");
            failure.operatorType = named ? named->word : "";
        } else if (const auto node = after("Node ", "@ (number #")) {
            failure.operatorType = node->word;
            failure.op = OperatorIndex(node->numbers[0]);
        }
    }

    void readRecording() {
        if (const auto head = after("Arena allocation head", " # b")) {
            log_.recordedHead = Bytes(head->numbers[0]);
        } else if (const auto tail = after("Arena allocation tail", " # b")) {
            log_.recordedTail = Bytes(tail->numbers[0]);
        } else if (const auto part = after("' used", " # bytes with")) {
            const std::string_view start = line_.substr(0, line_.find("' used"));
            log_.recordedParts[printable(start.substr(start.rfind('\'') + 1))] = Bytes(part->numbers[0]);
        }
    }

    void readPlan() {
        const auto fields = after("(id=", "#): size=#, offset=#, first_used=# last_used=#");
        if (fields && fields->numbers[0] >= 0) {
            const std::vector<std::int64_t>& numbers = fields->numbers;
            if (numbers[0] == 0) {  // A later plan replaces an earlier one.
                log_.buffers.clear();
                log_.listsAllBuffers = false;
            }
            log_.buffers[numbers[0]] = {Bytes(numbers[1]), Bytes(numbers[2]), numbers[3],
                                        lineIsWhole_ ? std::optional(numbers[4]) : std::nullopt};
        } else if (!log_.buffers.empty() && has("0: ") && line_.ends_with("k)")) {
            log_.listsAllBuffers = true;  // The picture of the plan has begun.
        }
    }

    /// The profiler prints "TAG took N ticks", or "EVENT,TAG,N", or under a heading "TAG, N".
    void readProfile() {
        if (const auto took = after(" took ", "# ticks"); took && took->numbers[0] >= 0) {
            log_.events.push_back({wordBefore(line_.find(" took ")), took->numbers[0]});
            return;
        }
        if (has("\"Unique Tag\"") && log_.ticksOfTags.empty()) {
            // A second table would have doubled sums, since the profiler does not clear them.
            inTableOfTags_ = true;
        } else if (has("total number of ticks")) {
            inTableOfTags_ = false;
        }
        const std::size_t comma = line_.rfind(',');
        const auto ticks =
            comma == std::string_view::npos ? std::nullopt : matchLogStart(line_.substr(comma), ", #");
        if (!ticks || ticks->numbers[0] < 0) {
            return;
        }
        std::string tag = wordBefore(comma);
        if (inTableOfTags_) {
            log_.ticksOfTags.push_back({std::move(tag), ticks->numbers[0]});
        } else if (line_.substr(0, comma - tag.size()).ends_with(',')) {
            log_.events.push_back({std::move(tag), ticks->numbers[0]});
        }
    }

    DeviceLog log_;
    DeviceLog::Failure unexplained_;  ///< It counts only if no line tells a cause.
    Alarm alarm_ = Alarm::None;
    std::string_view line_;
    std::int64_t lineNumber_ = 0;
    bool lineIsWhole_ = true;  ///< False for a last line without its end, which may be cut short.
    bool inTableOfTags_ = false;
};

}  // namespace

DeviceLog parseDeviceLog(std::string_view text) {
    require(Bytes(text.size()) <= largestLog,
            "the log is longer than the limit of {}; keep the part from the device's start on",
            roundedSize(largestLog));
    return LogReader().read(plainLogText(text));
}

}  // namespace arenascope
