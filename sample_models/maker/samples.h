#pragma once

#include <map>
#include <string>

namespace arenascope {

/// The content of each file in sample_models, by its name.
std::map<std::string, std::string> makeSampleFiles();

}  // namespace arenascope
