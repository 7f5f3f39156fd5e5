#pragma once

#include <stdexcept>

namespace arenascope {

/// A file, an option or a call that cannot be used. Commands end with status 2.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A run that cannot go on, or that failed its check. Commands end with status 1.
class RunError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace arenascope
