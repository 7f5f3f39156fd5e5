#pragma once

#include "core/ir/model.h"

namespace arenascope::testing {

/// RELU of four floats without data, whose field 10 holds `value`. In tflite that names an external buffer.
ModelPtr modelWithField10(std::uint32_t value, const char* identifier);

}  // namespace arenascope::testing
