#pragma once

#include "app/lessons/lesson.h"

namespace arenascope {

/// The content of each file to write into `folder`: a handout for each lesson, with room to write and without
/// any answer, and answer-key.html. Each is one HTML file that needs no network.
std::map<Path, std::string> handoutFiles(const std::vector<Lesson>& lessons, const Path& folder);

}  // namespace arenascope
