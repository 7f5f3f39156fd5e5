#pragma once

#include "core/reports/comparison_report.h"
#include "core/workflows/firmware/compare_firmware.h"

namespace arenascope {

/// Why the later firmware fails the limits; empty if it passes. As for one model, new errors and sizes that
/// are not known fail a limit on RAM too.
std::string growthFailure(const FirmwareComparison& comparison, const GrowthLimits& limits);

Page comparisonPage(const FirmwareComparison& comparison, const GrowthLimits& limits);
std::string comparisonJson(const FirmwareComparison& comparison, const GrowthLimits& limits);

}  // namespace arenascope
