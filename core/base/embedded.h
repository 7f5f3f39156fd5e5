#pragma once

#include <string_view>

namespace arenascope {

/// The content of a file in resources/embedded or core/kernels/portable, by its name.
std::string_view embeddedText(std::string_view name);

}  // namespace arenascope
