#pragma once

#include "core/reports/page.h"
#include "core/workflows/diagnose.h"

namespace arenascope {

/// What went wrong and what to change, then the differences from the plan, then the profile.
Page diagnosisPage(const Diagnosis& diagnosis);

std::string diagnosisJson(const Diagnosis& diagnosis);

}  // namespace arenascope
