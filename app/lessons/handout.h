#pragma once

#include "app/lessons/lesson.h"

namespace arenascope {

// Both are single HTML files that need no network.

/// The lesson's texts, pictures and questions, with room to write and without any answer.
std::string lessonHandout(const Lesson& lesson);

std::string answerKey(const std::vector<Lesson>& lessons);

}  // namespace arenascope
