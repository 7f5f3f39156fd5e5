#pragma once

#include "core/workflows/self_test.h"

namespace arenascope {

/// A source that is valid as C99 and as C++, with one function named after the file. It needs no library and
/// no RAM of its own. In a header the function is static.
/// `usage` is the part of its comment that sets up `inputs`, `outputs` and `invoke`, unless for TFLite Micro.
std::string cSelfTestSource(const SelfTest& test, const Path& file, std::string_view usage = {});

/// For the user, once that file is written.
std::string selfTestSummary(const SelfTest& test, const Path& file);

}  // namespace arenascope
