#pragma once

#include <string>

#include "core/planning/plan.h"

namespace arenascope {

/// The heads of a generated program's public functions.
struct CFunctions {
    std::string init;
    std::string input;
    std::string output;
    std::string run;
    std::string target;  ///< This and those below only in training.
    std::string train;
    std::string weights;
    std::string save;
};
CFunctions cFunctionsOf(const Plan& plan, const std::string& name);

/// What both files start with: the model, and how to write them again.
std::string cOpeningComment(const Plan& plan);

std::string cProgramHeader(const Plan& plan, const std::string& name);

/// For a self-test's comment: how firmware calls it with this program.
std::string cSelfTestUsage(const Plan& plan, const std::string& name);

}  // namespace arenascope
