#pragma once

#include <string_view>

namespace arenascope {

/// The content of a file in resources/embedded, by its name.
std::string_view embeddedText(std::string_view name);

}  // namespace arenascope
