#pragma once

#include <future>

#include "core/reports/page.h"
#include "core/workflows/remedies/remedies.h"

namespace arenascope {

/// The search takes seconds, so it runs when the first report asks, and later reports share its result.
using LazyRemedies = std::shared_future<Remedies>;

/// The remedies for `model` under those options; none if the model is null, as it is for a saved plan.
LazyRemedies remediesToReport(const ModelPtr& model = nullptr, const PlanOptions& options = {},
                              const std::stop_token& stop = {});

/// A row for each remedy, with its command. Empty if there are none.
PageSection remediesSection(const Remedies& remedies);

}  // namespace arenascope
