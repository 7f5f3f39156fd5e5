#pragma once

#include "core/reports/page.h"
#include "core/workflows/diagnose.h"

// The sentences of a diagnosis: what went wrong, and what to change.
namespace arenascope {

/// TFLite Micro's user sizes an arena and registers operators. onert's does neither.
bool userGivesArena(const Diagnosis& diagnosis);

std::string deviceFlagsOf(const Device& device, const Diagnosis& diagnosis);

std::string givenArenaText(const LogComparison::Range& given);

std::string failureHeading(const Diagnosis& diagnosis);

/// What happened and what to change, a sentence each.
std::vector<PageLine> adviceOf(const Diagnosis& diagnosis);

}  // namespace arenascope
