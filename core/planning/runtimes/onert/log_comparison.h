#pragma once

#include "core/planning/plan.h"
#include "core/planning/runtimes/device_log.h"

namespace arenascope::onert {

/// onert gives each model arenas of its own, so there is one plan. It must have its model.
LogComparison compareLog(std::span<const PlanPtr> plans, const DeviceLog& log);

struct LogDifference {
    std::string sentence;
    LogComparison::Place place;
};

/// What comes of holding one arena of a log against the plan's.
struct ArenaComparison {
    std::vector<LogDifference> differences;
    std::map<BufferId, Bytes> offsets;  ///< The log's.
    bool hasSameBuffers = true;         ///< It has each of the plan's, with its size and with an offset.
};

/// Gives the buffers of a plan and the operands of a log one kind of name: "t5", "op2.t7", "y_true".
class LogNames {
public:
    explicit LogNames(const Schedule& schedule);

    /// "%40" for an operand that the plan's graph does not have.
    [[nodiscard]] std::string of(GraphIndex graph, PlanningLog::OperandNumber operand) const;
    [[nodiscard]] std::string of(BufferId buffer) const;

    /// The file's operators as onert sorts them.
    [[nodiscard]] const std::vector<OperatorIndex>& orderOf(GraphIndex graph) const { return orders_[graph]; }

private:
    const Schedule& schedule_;
    IndexedVector<GraphIndex, std::vector<std::string>> operands_;
    IndexedVector<GraphIndex, std::vector<OperatorIndex>> orders_;
};

/// `planned` is invalid if the plan has no arena named `name`, which is as good as an empty one.
ArenaComparison compareArena(const Plan& plan, const LogNames& names, const PlanningLog::Arena& logged,
                             ArenaIndex planned, const std::string& name);

}  // namespace arenascope::onert
