#pragma once

#include <string>

namespace arenascope {

/// The text starts with its byte order mark.
std::string utf8OfUtf16(std::string text);

}  // namespace arenascope
