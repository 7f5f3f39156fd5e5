#pragma once

#include "core/reports/page.h"
#include "core/workflows/survey.h"

namespace arenascope {

Page surveyPage(const Survey& survey);
std::string surveyJson(const Survey& survey);

}  // namespace arenascope
