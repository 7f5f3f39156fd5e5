#pragma once

#include <future>

#include "core/reports/page.h"
#include "core/workflows/remedies/remedies.h"

namespace arenascope {

/// The search takes seconds, so it runs when the first report asks, and later reports share its result.
using LazyRemedies = std::shared_future<Remedies>;

/// The remedies for these models, if their firmware misses its budget. A report does not search unasked.
LazyRemedies remediesToReport(const std::vector<ModelPtr>& models = {}, const Firmware& firmware = {},
                              const std::stop_token& stop = {});

/// "Ways to fit", or what else the list holds.
std::string_view remediesHeading(const Remedies& remedies);

/// The shell commands that apply a remedy to the files of the models.
std::vector<std::string> commandsOf(const Remedy& remedy, const std::vector<Path>& files);

/// A row for each remedy, with its commands. Empty if there are none. Without `files`, the models' names do.
PageSection remediesSection(const Remedies& remedies, std::vector<Path> files = {});

}  // namespace arenascope
