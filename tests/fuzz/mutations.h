#pragma once

#include <random>
#include <string>

// Changes that keep a file well-formed, so that they reach the code behind its parser. libFuzzer's own mostly
// shift bytes, which breaks every offset of a binary file and the syntax of a text.
namespace arenascope::testing {

/// In a binary file, sets an aligned word or a byte to a small, a neighbouring or an extreme value. In a
/// text, replaces a number or a word, or drops or repeats a line.
void mutateFor(std::string_view reader, std::string& input, std::minstd_rand& random);

}  // namespace arenascope::testing
