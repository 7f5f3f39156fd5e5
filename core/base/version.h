#pragma once

#include <string_view>

namespace arenascope {

/// "0.3.0".
std::string_view programVersion();

}  // namespace arenascope
