#pragma once

#include "core/reports/page.h"
#include "core/workflows/remedies/remedies.h"

namespace arenascope {

/// The remedies for a plan of `model`; none if the model is null, as it is for a saved plan.
Remedies remediesToReport(const Plan& plan, const ModelPtr& model, const std::stop_token& stop = {});

/// A row for each remedy, with its command. Empty if there are none.
PageSection remediesSection(const Remedies& remedies);

}  // namespace arenascope
