#pragma once

namespace arenascope {

/// Keeps troubles outside the program from ending it without a word: a standard error that cannot be written,
/// a limit on file sizes, and a large input that is cut short while it is mapped.
void installProcessGuards();

}  // namespace arenascope
