#pragma once

#include "core/planning/plan.h"
#include "core/reports/page.h"

namespace arenascope {

/// A language model's cache, and its prefill beside its decoding. Empty for any other plan.
PageSection decoderSection(const Plan& plan);

}  // namespace arenascope
