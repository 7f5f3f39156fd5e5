#pragma once

#include <string>
#include <string_view>

#include "core/base/files.h"

// Names and strings for the C files that we write. They are the same in every locale.

namespace arenascope {

/// Whether the name is that of a C or C++ header.
bool isCHeader(const Path& file);

/// Whether the name is that of a C or C++ source or header.
bool isCSource(const Path& file);

/// A file's stem as a C identifier: "hey_mycroft" for "hey-mycroft.tflite", "model_3d" for "3d.cc".
std::string cIdentifier(const Path& file);

/// An identifier in capitals.
std::string cMacroName(std::string identifier);

/// A string literal that is also safe inside a comment: it cannot end one, continue a line or form a
/// trigraph.
std::string cLiteral(std::string_view text);

}  // namespace arenascope
