#pragma once

#include <variant>

#include "core/planning/analysis/comparison.h"
#include "core/workflows/firmware/compare_firmware.h"
#include "core/workflows/open_plan.h"
#include "core/workflows/survey.h"

namespace arenascope {

/// What a plan is compared with: itself under another runtime or planner, a plan in memory, or a file.
using CompareBase = std::variant<Runtime, Planner, PlanPtr, Path>;

/// The runtimes, if the plan has a model, and the planners. The most telling one comes first.
std::vector<CompareBase> usualBases(const Plan& plan);

/// `options` are those that the user chose for `opened`.
PlanPtr planOfBase(const CompareBase& base, const OpenedPlan& opened, const PlanOptions& options,
                   const std::stop_token& stop = {});

/// `files` are models, or one saved plan, firmware or list of buffers; `base` is one of any of these. Like is
/// compared with like: a saved base lends its options to models that are given only a budget. A command
/// places the buffers of the one file, but not those of `base`.
FirmwareComparison compareFiles(const std::vector<Path>& files, const Path& base, const PlanOptions& options,
                                const std::optional<PlannerCommand>& command = {});

/// A model under every runtime and planner; a saved plan or a list of buffers under every planner.
Survey surveyFile(const Path& file, const PlanOptions& options,
                  const std::optional<PlannerCommand>& command = {});

/// How much a size may grow: so many bytes, or a share of the base.
class GrowthLimit {
public:
    explicit GrowthLimit(std::string_view text);  ///< "4KiB" or "5%".
    [[nodiscard]] Bytes of(Bytes base) const;

private:
    Bytes size_;
    double percent_ = 0;
};

}  // namespace arenascope
