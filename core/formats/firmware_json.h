#pragma once

#include "core/planning/firmware/firmware.h"

namespace arenascope {

/// The firmware format of docs/firmware.md. It holds each model's plan, so it reopens without the models.
std::string firmwareJson(const Firmware& firmware);

/// Whether the text is a JSON document that calls itself a firmware.
bool isFirmwareJson(std::string_view text);

/// Reads a saved firmware, and judges its plans and its verdict afresh. Errors name the place, but no file.
Firmware parseFirmware(std::string_view text);

}  // namespace arenascope
