#pragma once

#include "core/base/files.h"

namespace arenascope {

enum class Medium : std::int8_t { Window, Paper };

/// Of the passages `{window: …}` and `{paper: …}` it keeps those of the medium. Any HTML in the Markdown
/// stays text.
std::string markdownAsHtml(const std::string& markdown, Medium medium);

/// Puts the pictures that lie in `folder`, or below it, into the text itself, so that a handout is one file.
std::string withPictures(const std::string& markdown, const Path& folder);

}  // namespace arenascope
