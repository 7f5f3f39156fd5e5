#pragma once

#include "core/formats/reports/page.h"
#include "core/planning/search/survey.h"

namespace arenascope {

Page surveyPage(const Survey& survey);
std::string surveyJson(const Survey& survey);

}  // namespace arenascope
