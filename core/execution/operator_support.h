#pragma once

#include "core/ir/operator.h"

namespace arenascope {

/// What we can do with an operator whose shapes we know.
struct OperatorSupport {
    std::string name;
    std::string_view types;     ///< That it runs with; empty if it only plans.
    bool trains = false;        ///< A gradient can pass through it.
    std::string_view sharing;   ///< How its output may share an input's bytes; empty if it may not.
    std::string_view compiled;  ///< How a generated program runs it; empty if it refuses it.
};

/// By name.
std::vector<OperatorSupport> supportedOperators();

}  // namespace arenascope
