#pragma once

#include "core/planning/firmware/firmware.h"
#include "core/reports/page.h"
#include "core/reports/text_report.h"

namespace arenascope {

/// "about 1,024 bytes (1.0 KiB)".
std::string requiredText(const Firmware& firmware);

/// The bytes required, each model's part in them, the verdict, the best order, what one model overwrites of
/// another, and the operators.
Page firmwarePage(const Firmware& firmware);

/// A screenful for a person, on one model or on several.
std::string summaryOf(const Firmware& firmware);

/// The verdict, and what the user must know to trust it.
Page verdictPage(const Firmware& firmware);

std::vector<TextReportFormat> firmwareReportFormats();

/// The content of the report that the file's name asks for; an InputError if it asks for none.
std::string firmwareReport(const Firmware& firmware, const Path& file);

}  // namespace arenascope
