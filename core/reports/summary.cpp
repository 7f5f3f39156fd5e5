#include "core/reports/summary.h"

#include "core/reports/plan_sections.h"

namespace arenascope {

std::string planSummary(const Plan& plan) {
    constexpr std::size_t findingsOnScreen = 8;
    return pageAsText(planPage(plan, findingsOnScreen));
}

std::string planMarkdown(const Plan& plan) {
    constexpr std::size_t findingsInComment = 25;
    return pageAsMarkdown(planPage(plan, findingsInComment));
}

}  // namespace arenascope
