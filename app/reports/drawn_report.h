#pragma once

#include "core/workflows/remedies/remedies.h"

namespace arenascope {

/// The content of a ".svg", ".png" or ".pdf" file with the plan's verdict, timeline, findings and remedies.
/// Needs no display.
std::string drawnReport(const Plan& plan, std::string_view extension, const Remedies& remedies = {});

}  // namespace arenascope
