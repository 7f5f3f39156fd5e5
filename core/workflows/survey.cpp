#include "core/workflows/survey.h"

#include <algorithm>

#include "core/ir/ruled_out.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/placement.h"
#include "core/planning/search/plan_model.h"

namespace arenascope {
namespace {

template <NamedEnum Enum>
std::vector<Enum> chosenOrAll(std::optional<Enum> chosen) {
    std::vector<Enum> values;
    for (std::size_t index = 0; index < namesOf(Enum{}).size(); ++index) {
        if (const auto value = static_cast<Enum>(index); chosen.value_or(value) == value) {
            values.push_back(value);
        }
    }
    return values;
}

SurveyRow surveyRowOf(const Plan& plan, std::optional<Planner> planner, bool ownPlanner) {
    return {plan.schedule.options.runtime.name,
            planner,
            ownPlanner,
            plan.totalBytes,
            plan.lowerBound,
            plan.requiredBytes,
            plan.estimated,
            plan.hasUnknownSizes,
            std::ranges::count(plan.findings, Level::Error, &Finding::level),
            plan.verdict,
            !plan.schedule.options.runtime.name || isStock(plan.schedule.options),
            std::ranges::any_of(plan.schedule.arenas,
                                [](const Arena& arena) { return arena.mostOnADevice > 0_B; }),
            ownPlanner ? unplannedParts(plan) : std::vector<UnplannedPart>()};
}

}  // namespace

bool Survey::anyFits() const {
    // Firmware that runs an interpreter does not fit because a generated program would.
    const auto isInterpreted = [](const SurveyRow& row) {
        return row.reachable && !(row.runtime && traitsOf(*row.runtime).generatesCode);
    };
    const bool hasNoInterpreter = std::ranges::none_of(rows, isInterpreted);
    return std::ranges::any_of(rows, [&](const SurveyRow& row) {
        return !row.verdict || (row.verdict->fit == Fit::Fits && (isInterpreted(row) || hasNoInterpreter));
    });
}

Survey surveyModel(const ModelPtr& model, const PlanOptions& options,
                   const std::optional<PlannerCommand>& command) {
    Survey survey{model->name, options};
    for (const Runtime runtime : chosenOrAll(options.runtime.name)) {
        PlanOptions tried = options;
        tried.runtime.name = runtime;
        tried.runtime.planner.reset();
        try {
            const PlanPtr own = planWithoutAdvice(model, tried);
            for (const Planner planner : chosenOrAll(options.runtime.planner)) {
                tried.runtime.planner = planner;
                const bool isOwn = planner == own->schedule.options.runtime.planner;
                if (!isOwn && traitsOf(runtime).generatesCode) {
                    continue;
                }
                const PlanPtr plan = isOwn                        ? own
                                     : options.training.recompute ? planWithoutAdvice(model, tried)
                                                                  : withPlanner(*own, planner);
                survey.rows.push_back(surveyRowOf(*plan, planner, isOwn));
            }
            if (command && !traitsOf(runtime).generatesCode) {
                survey.rows.push_back(surveyRowOf(*withPlanner(*own, *command), {}, false));
            }
        } catch (const RuledOut& error) {
            survey.refusals[runtime] = error.what();
        }
    }
    if (survey.rows.empty()) {
        throw InputError(survey.refusals.rbegin()->second);
    }
    return survey;
}

std::vector<SurveyRow> surveyPlanners(const Plan& plan, const std::stop_token& stop) {
    std::vector<SurveyRow> rows;
    for (const Planner planner : chosenOrAll<Planner>({})) {
        if (!stop.stop_requested()) {
            rows.push_back(surveyRowOf(*withPlanner(plan, planner, stop), planner, false));
        }
    }
    return rows;
}

Survey surveySchedule(const Schedule& schedule, const std::optional<PlannerCommand>& command) {
    Survey survey{schedule.origin.name, schedule.options};
    for (const Planner planner : chosenOrAll<Planner>({})) {
        Schedule tried = schedule;
        tried.options.runtime.planner = planner;
        survey.rows.push_back(surveyRowOf(*placeSchedule(std::move(tried)), planner, false));
    }
    if (command) {
        survey.rows.push_back(surveyRowOf(*withPlanner(*makePlan(schedule, {}), *command), {}, false));
    }
    return survey;
}

}  // namespace arenascope
