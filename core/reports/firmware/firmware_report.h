#pragma once

#include "core/reports/page.h"
#include "core/reports/text_report.h"
#include "core/workflows/firmware/fit_firmware.h"

namespace arenascope {

/// "kws.tflite + vww.tflite".
std::string firmwareName(const Firmware& firmware);

/// "about 1,024 bytes (1.0 KiB)".
std::string requiredText(const Firmware& firmware);

/// The bytes required, each model's part in them, the verdict, the best order, what one model overwrites of
/// another, and the operators.
Page firmwarePage(const Firmware& firmware);

/// The verdict, and the commands that make it fit. `files` are those of the models, in their given order.
Page firmwareFitPage(const FirmwareFit& fit, const std::vector<Path>& files);

std::vector<TextReportFormat> firmwareReportFormats();

/// The content of the report that the file's name asks for; an InputError if it asks for none.
std::string firmwareReport(const Firmware& firmware, const Path& file);

}  // namespace arenascope
