#include "core/formats/log_reader.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/formats/log_alarms.h"
#include "core/formats/onert_log.h"

namespace arenascope {
namespace {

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
        readOnertTrace(text, log_);
        OnertLogReader onert(log_);
        while (!text.empty()) {
            const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
            line_ = {trimmed(text.substr(0, end)), line_.number + 1, end < text.size()};
            if (!onert.read(line_)) {
                readFailure();
                readRecording();
                readPlan();
                readProfile();
            }
            text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
        }
        if (!log_.runtime && (log_.failure.cause != FailureCause::None || log_.hasMeasurements())) {
            log_.runtime = Runtime::Tflm;
        }
        if (log_.failure.cause == FailureCause::None) {
            log_.failure = unexplained_;
        }
        return std::move(log_);
    }

private:
    using Shortage = DeviceLog::Shortage;

    /// The line ends with the missing bytes, which may be cut short, so we take them from the available ones.
    /// Those are printed as unsigned, though they can be negative.
    [[nodiscard]] std::optional<Shortage> shortage() const {
        if (const auto fields = line_.after("Too many buffers", " (max is #)");
            fields && fields->numbers[0] >= 0) {
            return Shortage{.kind = Shortage::Kind::PlannerRecords, .buffersThatFit = fields->numbers[0]};
        }
        for (const auto& [mark, kind] : {std::pair{"tail memory", Shortage::Kind::Tail},
                                         std::pair{"temp memory", Shortage::Kind::Temporary},
                                         std::pair{"resize buffer", Shortage::Kind::Resize}}) {
            if (const auto fields = line_.after(mark, ". Requested: #, available #,")) {
                const std::int64_t requested = fields->numbers[0];
                return Shortage{kind, Bytes(requested),
                                Bytes(static_cast<std::uint32_t>(requested - fields->numbers[1]))};
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] FailureCause cause() const {
        // The first of these are the causes. The others follow from them, and count if the log begins late.
        if (line_.hasAny({"Failed to allocate tail",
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
        if (line_.hasAny({"requires resource variables", "Maximum resource variable count"})) {
            return FailureCause::MissingVariables;
        }
        if (line_.hasAny({"Didn't find op for", "Failed to get registration from op code"})) {
            return FailureCause::MissingOperator;
        }
        const bool isCheckOfAKernel =
            line_.has("tensorflow/lite/") && line_.hasAny({"was not true", " != ", "not supported"});
        if (isCheckOfAKernel || line_.after("ype ", "@ (#) not supported") ||
            line_.hasAny({"not supported on TFLite Micro", ") failed to prepare", ") failed to invoke"})) {
            return FailureCause::Refused;
        }
        return FailureCause::None;
    }

    [[nodiscard]] DeviceLog::Failure failureHere(FailureCause cause) const {
        return {cause, line_.number, line_.quoted(), shortage()};
    }

    void readFailure() {
        DeviceLog::Failure& failure = log_.failure;
        if (failure.cause == FailureCause::None) {
            if (const FailureCause found = cause(); found != FailureCause::None) {
                failure = failureHere(found);
            } else if (const Alarm alarm = alarmIn(line_.text); alarm > alarm_) {
                alarm_ = alarm;
                unexplained_ = failureHere(FailureCause::Unknown);
            }
        }
        if (failure.cause == FailureCause::None || !failure.operatorType.empty()) {
            return;
        }
        if (failure.cause == FailureCause::MissingOperator) {
            auto named = line_.after("builtin opcode", " '@'");
            named = named || !line_.isWhole ? named : line_.after("registration from op code", " @");
            failure.operatorType = named ? named->word : "";
        } else if (const auto node = line_.after("Node ", "@ (number #")) {
            failure.operatorType = node->word;
            failure.op = OperatorIndex(node->numbers[0]);
        }
    }

    void readRecording() {
        if (const auto head = line_.after("Arena allocation head", " # b")) {
            log_.recordedHead = Bytes(head->numbers[0]);
        } else if (const auto tail = line_.after("Arena allocation tail", " # b")) {
            log_.recordedTail = Bytes(tail->numbers[0]);
        } else if (const auto part = line_.after("' used", " # bytes with")) {
            const std::string_view start = line_.text.substr(0, line_.text.find("' used"));
            log_.recordedParts[printable(start.substr(start.rfind('\'') + 1))] = Bytes(part->numbers[0]);
        }
    }

    void readPlan() {
        const auto fields = line_.after("(id=", "#): size=#, offset=#, first_used=# last_used=#");
        if (fields && fields->numbers[0] >= 0) {
            const std::vector<std::int64_t>& numbers = fields->numbers;
            if (numbers[0] == 0) {  // A later plan replaces an earlier one.
                log_.buffers.clear();
                log_.listsAllBuffers = false;
            }
            log_.buffers[numbers[0]] = {Bytes(numbers[1]), Bytes(numbers[2]), numbers[3],
                                        line_.isWhole ? std::optional(numbers[4]) : std::nullopt};
        } else if (!log_.buffers.empty() && line_.has("0: ") && line_.text.ends_with("k)")) {
            log_.listsAllBuffers = true;  // The picture of the plan has begun.
        }
    }

    /// The profiler prints "TAG took N ticks", or "EVENT,TAG,N", or under a heading "TAG, N".
    void readProfile() {
        if (const auto took = line_.after(" took ", "# ticks"); took && took->numbers[0] >= 0) {
            log_.events.push_back({line_.wordBefore(line_.text.find(" took ")), took->numbers[0]});
            return;
        }
        if (line_.has("\"Unique Tag\"") && log_.ticksOfTags.empty()) {
            // A second table would have doubled sums, since the profiler does not clear them.
            inTableOfTags_ = true;
        } else if (line_.has("total number of ticks")) {
            inTableOfTags_ = false;
        }
        const std::size_t comma = line_.text.rfind(',');
        const auto ticks =
            comma == std::string_view::npos ? std::nullopt : matchLogStart(line_.text.substr(comma), ", #");
        if (!ticks || ticks->numbers[0] < 0) {
            return;
        }
        std::string tag = line_.wordBefore(comma);
        if (inTableOfTags_) {
            log_.ticksOfTags.push_back({std::move(tag), ticks->numbers[0]});
        } else if (line_.text.substr(0, comma - tag.size()).ends_with(',')) {
            log_.events.push_back({std::move(tag), ticks->numbers[0]});
        }
    }

    DeviceLog log_;
    DeviceLog::Failure unexplained_;  ///< It counts only if no line tells a cause.
    Alarm alarm_ = Alarm::None;
    LogLine line_;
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
