#include "core/reports/summary.h"

#include "core/reports/plan_sections.h"
#include "core/reports/provenance.h"

namespace arenascope {
namespace {

Page pageToPassOn(const Plan& plan) {
    constexpr std::size_t findingsInFile = 25;
    Page page = planPage(plan, findingsInFile);
    page.sections.push_back(provenanceSection(plan));
    return page;
}

}  // namespace

std::string planSummary(const Plan& plan) {
    constexpr std::size_t findingsOnScreen = 8;
    return pageAsText(planPage(plan, findingsOnScreen));
}

std::string planText(const Plan& plan) {
    return pageAsText(pageToPassOn(plan));
}

std::string planMarkdown(const Plan& plan) {
    return pageAsMarkdown(pageToPassOn(plan));
}

}  // namespace arenascope
