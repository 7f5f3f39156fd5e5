#pragma once

#include "core/workflows/remedies/remedies.h"

namespace arenascope {

/// One page that needs no other file and no network.
std::string planHtml(const Plan& plan, const Remedies& remedies = {});

}  // namespace arenascope
