#pragma once

#include <QStringList>

#include "core/base/files.h"

namespace arenascope::testing {

/// A file of the checkout, such as "sample_models/chain.circle".
Path sourcePath(std::string_view relative);

struct ProgramResult {
    int status = -1;  ///< -1 after a crash.
    QString output;
    QString errors;
};

/// Runs the arenascope program, with no display, in `folder`.
ProgramResult runProgram(const QStringList& arguments, const QString& folder = {});

/// The same for a bash script, which finds the program on its PATH.
ProgramResult runShell(const QString& script, const QString& folder);

}  // namespace arenascope::testing
