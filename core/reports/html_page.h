#pragma once

#include "core/reports/page.h"

namespace arenascope {

/// A web page of tables and lists that needs no other file.
std::string pageAsHtml(const Page& page);

}  // namespace arenascope
