#pragma once

#include <stop_token>

#include "core/planning/analysis/parts.h"
#include "core/workflows/own_planner.h"

namespace arenascope {

/// The figures of one plan, without the plan: two dozen large ones would not fit in memory.
struct SurveyRow {
    std::optional<Runtime> runtime;  ///< Absent for a list of buffers.
    std::optional<Planner> planner;  ///< Absent for the user's planner command.
    bool ownPlanner = false;
    Bytes totalBytes;
    Bytes lowerBound;
    Bytes requiredBytes;
    bool estimated = false;
    bool hasUnknownSizes = false;
    std::int64_t errors = 0;
    std::optional<Verdict> verdict;
    /// The runtime as it ships plans like this. A list of buffers has no runtime, so any planner will do.
    bool reachable = false;

    bool isTooLowForDevices = false;     ///< It is for no device, and any would need more.
    std::vector<UnplannedPart> outside;  ///< Only under the runtime's own planner.
};

struct Survey {
    std::string name;
    PlanOptions options;
    std::vector<SurveyRow> rows;
    std::map<Runtime, std::string> refusals;  ///< Why a runtime cannot honour the options.

    /// Whether some plan fits its budget. One that no runtime reaches counts only if all are like that.
    [[nodiscard]] bool anyFits() const;
};

/// Every runtime with every planner, but only the runtime or the planner that `options` name. If every
/// runtime refuses, that is an InputError.
Survey surveyModel(const ModelPtr& model, const PlanOptions& options,
                   const std::optional<PlannerCommand>& command = {});

/// Every planner on the plan's own schedule. When stopped, it gives the rows that it has.
std::vector<SurveyRow> surveyPlanners(const Plan& plan, const std::stop_token& stop);

/// Every planner on a schedule without a model.
Survey surveySchedule(const Schedule& schedule, const std::optional<PlannerCommand>& command = {});

}  // namespace arenascope
