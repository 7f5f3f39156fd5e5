#pragma once

#include "core/planning/analysis/comparison.h"
#include "core/reports/growth_limits.h"
#include "core/reports/page.h"

namespace arenascope {

/// "+1,024", "-16" or "0".
std::string signedBytes(Bytes growth);

/// "Grew by 1,024 bytes (1.0 KiB), 2.1 %", or "Grew by about" that.
std::string growthText(const SizeChange& change, bool estimated = false);

/// Stands under the sizes of two sides of which one is an estimate.
constexpr const char* estimatesNote = "The sizes rest on estimates, and so do their differences";

/// A table of sizes in the base and now. `subject` heads the column of their names.
PageSection changesSection(std::string heading, const std::string& subject,
                           const std::vector<SizeChange>& changes);
void writeSizeChange(JsonWriter& json, const SizeChange& change);

/// Of the models' files.
SizeChange flashChange(const Comparison& comparison);

/// Why the later plan fails the limits; empty if it passes.
std::string growthFailure(const Comparison& comparison, const GrowthLimits& limits);

Page comparisonPage(const Comparison& comparison, const GrowthLimits& limits);
std::string comparisonJson(const Comparison& comparison, const GrowthLimits& limits);

}  // namespace arenascope
