#pragma once

#include <map>

#include "core/base/names.h"
#include "core/planning/buffer.h"
#include "core/planning/runtimes/planning_log.h"

namespace arenascope {

/// `Unknown`: a line tells that something failed, and none tells why.
enum class FailureCause : std::int8_t {
    None,
    ArenaTooSmall,
    MissingOperator,
    Refused,
    MissingVariables,
    Unknown
};
constexpr auto namesOf(FailureCause /*tag*/) {
    return Names{"none", "arena-too-small", "missing-operator", "refused", "missing-variables", "unknown"};
}

/// What a device printed about its models: measurements to hold against their plans. Any part may be missing.
struct DeviceLog {
    /// An allocation for which the arena had no room.
    struct Shortage {
        enum class Kind : std::int8_t { Tail, Temporary, Resize, PlannerRecords };
        Kind kind = Kind::Tail;
        Bytes requested;
        Bytes missing;
        std::int64_t buffersThatFit = 0;  ///< For `PlannerRecords`, which has no other figure.
    };

    /// Only the first failure is kept, since later ones are often its effects.
    struct Failure {
        FailureCause cause = FailureCause::None;
        std::int64_t line = 0;
        std::string text;
        std::optional<Shortage> shortage;
        std::string operatorType;  ///< The one that is missing, or that failed; may be empty.
        OperatorIndex op;          ///< The log does not say in which subgraph.
        bool isInARun = false;     ///< The log tells that the model had been prepared.
    };

    struct PlannedBuffer {
        Bytes size;
        Bytes offset;
        std::int64_t firstUsed = 0;
        std::optional<std::int64_t> lastUsed;
    };

    struct Timing {
        std::string tag;
        std::int64_t ticks = 0;
    };

    std::optional<Runtime> runtime;  ///< Set by a line that only this runtime prints.
    Failure failure;
    std::optional<Bytes> recordedHead;
    std::optional<Bytes> recordedTail;
    std::map<std::string, Bytes> recordedParts;     ///< Of the tail, with padding, by the recorder's names.
    std::map<std::int64_t, PlannedBuffer> buffers;  ///< By their place in the planner's list.
    bool listsAllBuffers = false;
    std::vector<Timing> events;       ///< In the order in which they began.
    std::vector<Timing> ticksOfTags;  ///< The profiler's own sums.
    PlanningLog planning;

    [[nodiscard]] bool hasMeasurements() const {
        return recordedHead || recordedTail || !recordedParts.empty() || !buffers.empty();
    }
};

/// What a runtime makes of a log, given the plans of the models. See `RuntimeTraits::compareLog`.
struct LogComparison {
    struct Range {
        Bytes least;
        Bytes most;
    };
    /// Where a difference lies in the log and in the first plan. Any part may be missing.
    struct Place {
        std::int64_t line = 0;
        StepIndex step;
        BufferId buffer;
        std::vector<BufferId> related;
    };
    std::optional<Range> arenaGiven;         ///< Worked out from the allocation that failed.
    std::optional<std::size_t> failedModel;  ///< Its place among the plans, if the log tells.
    std::string failedAllocation;          ///< "the head", "options of operator 3 (ADD)"; empty if not known.
    std::vector<std::string> differences;  ///< Where the log contradicts the plan, a sentence each.
    std::optional<Place> parting;          ///< That of the first difference, if the log tells its order.
    std::vector<std::string> notes;        ///< What was compared, and what follows from the differences.
};

}  // namespace arenascope
