#pragma once

#include <cstdint>
#include <string_view>

namespace arenascope {

/// Firmware reports a failure in words of its own, which tell no cause. In rising order of weight.
enum class Alarm : std::int8_t {
    None,
    OfAnything,     ///< "HardFault", "sensor init failed".
    OfInterpreter,  ///< "AllocateTensors() failed", "Invoke returned 1".
};

Alarm alarmIn(std::string_view line);

}  // namespace arenascope
