#pragma once

#include "core/reports/remedies_section.h"

namespace arenascope {

struct TextReportFormat {
    std::string_view suffix;       ///< ".trace.json".
    std::string_view description;  ///< "Perfetto trace".
};

std::vector<TextReportFormat> textReportFormats();

/// Whether the file's name ends in one of those suffixes, in any letter case.
bool isTextReport(const Path& file);

/// The content of the report that the file's name asks for; an InputError if it asks for none.
std::string textReport(const Plan& plan, const Path& file, const LazyRemedies& remedies = remediesToReport());

}  // namespace arenascope
