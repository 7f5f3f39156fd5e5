#include <charconv>
#include <nlohmann/json.hpp>

#include "core/formats/onert_log.h"

namespace arenascope {
namespace {

/// Takes the events as the parser meets them, so that a trace which is cut short still counts.
class OnertTraceReader : public nlohmann::json::json_sax_t {
public:
    explicit OnertTraceReader(DeviceLog& log) : log_(log), runs_(log.planning.traced) {}

    bool null() override { return true; }
    bool boolean(bool /*value*/) override { return true; }
    bool number_integer(number_integer_t value) override { return take(std::to_string(value)); }
    bool number_unsigned(number_unsigned_t value) override { return take(std::to_string(value)); }
    bool number_float(number_float_t /*value*/, const string_t& text) override { return take(text); }
    bool string(string_t& value) override { return take(value); }
    bool binary(binary_t& /*value*/) override { return true; }
    bool key(string_t& name) override {
        key_ = name;
        return true;
    }
    bool start_array(std::size_t /*size*/) override { return ++depth_ < deepest; }
    bool start_object(std::size_t /*size*/) override { return ++depth_ < deepest; }
    bool end_array() override { return --depth_ > 0; }
    bool end_object() override {
        if (--depth_ == 1) {
            addEvent();
            fields_.clear();
        }
        return true;
    }
    bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                     const nlohmann::json::exception& /*error*/) override {
        return false;
    }

private:
    struct Begun {
        std::size_t call;
        std::optional<std::int64_t> time;
    };
    struct OpenRun {
        std::size_t run;
        bool isAtStart = true;
        std::map<OperatorIndex, Begun> begun;  ///< The parallel executor has several at once.
    };
    static constexpr int deepest = 8;

    bool take(const std::string& value) {
        fields_[key_] = value;
        return true;
    }

    /// onert writes its numbers as strings.
    template <typename Number>
    std::optional<Number> numberAt(const char* name) {
        const std::string& text = fields_[name];
        Number number = 0;
        const bool isRead = std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc{};
        return isRead && number >= 0 ? std::optional(number) : std::nullopt;
    }

    void addEvent() {
        const auto graph = numberAt<std::int32_t>("subgraph");
        const bool begins = fields_["ph"] == "B";
        if (!graph || (!begins && fields_["ph"] != "E")) {
            return;
        }
        const std::pair model(fields_["session"], fields_["model"]);
        firstModel_ = firstModel_.value_or(model);
        if (model != firstModel_) {
            return;
        }
        log_.runtime = Runtime::Onert;
        const auto open = open_.find(GraphIndex(*graph));
        if (const std::string_view name = fields_["name"]; name.starts_with('@')) {
            const auto call = matchLogStart(name.substr(1), "# @");
            if (call && call->numbers[0] >= 0 && call->numbers[0] <= INT32_MAX && open != open_.end()) {
                addCall(open->second, OperatorIndex(call->numbers[0]), call->word, begins);
            }
        } else if (begins) {
            open_[GraphIndex(*graph)] = {runs_.size()};
            runs_.push_back({.graph = GraphIndex(*graph)});
        } else if (open != open_.end()) {
            runs_[open->second.run].isWhole = true;
            open_.erase(open);
        }
    }

    void addCall(OpenRun& open, OperatorIndex op, const std::string& name, bool begins) {
        PlanningLog::Order& run = runs_[open.run];
        if (std::exchange(open.isAtStart, false)) {
            run.isBackward = name.ends_with("Loss");
        }
        noteOnertLoss(name, log_.planning);
        if (isAddedByOnert(name)) {
            return;
        }
        const auto time = numberAt<std::int64_t>("ts");
        if (begins) {
            open.begun[op] = {run.calls.size(), time};
            run.calls.push_back({op, typeOfOnertName(name)});
        } else if (const auto begun = open.begun.extract(op); begun && begun.mapped().time && time) {
            // The limit keeps sums from overflowing. It is more than an hour.
            if (const std::int64_t took = *time - *begun.mapped().time; took >= 0 && took <= UINT32_MAX) {
                run.calls[begun.mapped().call].microseconds = took;
            }
        }
    }

    DeviceLog& log_;
    std::vector<PlanningLog::Order>& runs_;
    int depth_ = 0;
    std::string key_;
    std::map<std::string, std::string> fields_;  ///< The event's, with those of its `args`.
    std::optional<std::pair<std::string, std::string>> firstModel_;
    std::map<GraphIndex, OpenRun> open_;
};

}  // namespace

void readOnertTrace(std::string_view text, DeviceLog& log) {
    const std::size_t events = text.find('[', text.find("\"traceEvents\""));
    if (events != std::string_view::npos) {
        OnertTraceReader reader(log);
        nlohmann::json::sax_parse(text.substr(events), &reader);
    }
}

}  // namespace arenascope
