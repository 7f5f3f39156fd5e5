#include "core/reports/remedies_section.h"

#include <fmt/format.h>

namespace arenascope {

LazyRemedies remediesToReport(const ModelPtr& model, const PlanOptions& options,
                              const std::stop_token& stop) {
    return std::async(std::launch::deferred,
                      [=] { return model ? findRemedies(model, options, stop) : Remedies{}; });
}

PageSection remediesSection(const Remedies& remedies) {
    if (!remedies.plan) {
        return {};
    }
    const bool hasBudget = remedies.plan->verdict.has_value();
    PageSection section{hasBudget ? "Ways to fit" : "Ways to need less",
                        {{"Remedy"}, {"Bytes", PageColumn::Right}, {"Cost"}, {"Command"}}};
    for (const Remedy& remedy : remedies.ranked) {
        const std::string_view outcome = !hasBudget || remedy.fits ? ""
                                         : remedy.undecided        ? " (undecided)"
                                                                   : " (not enough)";
        section.rows.push_back(
            {fmt::format("{}{}", remedy.title, outcome),
             (remedy.estimated ? "about " : "") + groupedDigits(remedy.requiredBytes.value),
             remedy.cost + (remedy.stockRuntime ? "" : "; not on a stock runtime"),
             commandOf(remedy, remedies.plan->schedule.model->name)});
    }
    if (remedies.floor) {
        section.lines.push_back(fmt::format("{} {}", remedies.conclusion(), remedies.floor->explanation));
    }
    return section;
}

}  // namespace arenascope
