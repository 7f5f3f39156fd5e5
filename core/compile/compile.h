#pragma once

#include "core/base/files.h"
#include "core/planning/plan.h"
#include "core/rewrite/verify.h"
#include "core/workflows/self_test.h"

namespace arenascope {

struct CompiledProgram {
    std::string source;
    std::string header;
    Verification verification;
};

/// The options with the runtime that generates code. It refuses another that they name.
PlanOptions compilingOptions(PlanOptions options);

/// "net.h" for "net.c". It refuses a name that is no C source's, or that cannot stand in an #include.
Path headerOfProgram(const Path& source);

/// Runs a compiled plan of the model under the check of every read, compares its outputs with the model's
/// own, and only then gives its C. Throws RunError if the plan has an error, or the outputs differ.
CompiledProgram compilePlan(const ModelPtr& model, const PlanPtr& plan, const Path& source);

/// Writes both files, or leaves both as they were: a source with another's header would overrun its arena.
void writeProgram(const CompiledProgram& program, const Path& source);

/// A self-test of the model, as a C file of that name, for the program in `source`.
std::string compiledSelfTest(const SelfTest& test, const Plan& plan, const Path& source, const Path& file);

}  // namespace arenascope
