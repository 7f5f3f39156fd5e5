#pragma once

#include "core/planning/analysis/comparison.h"
#include "core/reports/page.h"

namespace arenascope {

/// "+1,024", "-16" or "0".
std::string signedBytes(Bytes growth);

/// "Grew by 1,024 bytes (1.0 KiB), 2.1 %".
std::string growthText(const SizeChange& change);

/// Why the later plan fails a limit on its growth; empty if it passes. Errors that the earlier plan did not
/// have fail it too, and so do sizes that are not known.
std::string growthFailure(const Comparison& comparison, Bytes maxGrowth);

Page comparisonPage(const Comparison& comparison, std::optional<Bytes> maxGrowth);
std::string comparisonJson(const Comparison& comparison, std::optional<Bytes> maxGrowth);

}  // namespace arenascope
