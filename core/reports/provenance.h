#pragma once

#include "core/planning/firmware/firmware.h"
#include "core/reports/page.h"

// What a report was made from, so that it can be trusted and made again after it has been passed on.

namespace arenascope {

/// The program's version, each file's hash, the device, the options, and the `command` that takes these
/// files.
PageSection provenanceSection(std::string_view command, const std::vector<Origin>& files,
                              const PlanOptions& options);

/// The same for `plan`. It reads the whole model, for its hash.
PageSection provenanceSection(const Plan& plan);
PageSection provenanceSection(const Firmware& firmware);

/// The section as lines of a C comment that is open already.
std::string cCommentLines(const PageSection& section);

}  // namespace arenascope
