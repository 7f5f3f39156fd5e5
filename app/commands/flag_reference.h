#pragma once

#include <string>

namespace CLI {
class App;
}

namespace arenascope {

/// Every command's flags as Markdown, which is the body of docs/flags.md.
std::string flagReference(const CLI::App& program);

}  // namespace arenascope
