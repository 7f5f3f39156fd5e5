#pragma once

#include "core/base/files.h"
#include "core/reports/page.h"

namespace arenascope {

/// A web page of tables and lists that needs no other file.
std::string pageAsHtml(const Page& page);

/// Whether the name ends in .html, .md or .txt.
bool isPageFile(const Path& file);

/// The page in the format of such a name.
std::string pageFile(const Page& page, const Path& file);

}  // namespace arenascope
