#include "core/reports/survey_report.h"

#include <fmt/format.h>

#include "core/formats/json/json_writer.h"
#include "core/formats/json/plan_fields.h"
#include "core/planning/options/runtime_traits.h"
#include "core/reports/plan_sections.h"

namespace arenascope {
namespace {

std::string_view plannerNameOf(const SurveyRow& row) {
    return row.planner ? nameOf(*row.planner) : "command";
}

bool mayBeSmallest(const SurveyRow& row) {
    return row.reachable && row.errors == 0 && !row.hasUnknownSizes;
}

std::string surveyNotes(const SurveyRow& row, Bytes smallest) {
    std::vector<std::string> notes;
    for (const auto& [applies, note] : {
             std::pair<bool, std::string>{row.ownPlanner, row.runtime && traitsOf(*row.runtime).generatesCode
                                                              ? "generated C, in place of an interpreter"
                                                              : "its own planner"},
             {mayBeSmallest(row) && row.requiredBytes == smallest, "smallest"},
             {!row.reachable && !row.verdict, "not on a stock runtime"},
             {row.errors > 0, counted(row.errors, "error")},
             {row.hasUnknownSizes, "unknown sizes come on top"},
             {row.estimated && !row.verdict, "estimate"},
         }) {
        if (applies) {
            notes.push_back(note);
        }
    }
    if (row.verdict) {
        notes.push_back(row.verdict->summary);
    }
    return fmt::format("{}", fmt::join(notes, "; "));
}

}  // namespace

Page surveyPage(const Survey& survey) {
    Bytes smallest(std::numeric_limits<std::int64_t>::max());
    for (const SurveyRow& row : survey.rows) {
        smallest = mayBeSmallest(row) ? std::min(smallest, row.requiredBytes) : smallest;
    }
    PageSection section{"Bytes under each runtime and planner",
                        {{"Runtime"},
                         {"Planner"},
                         {"Arenas", PageColumn::Right},
                         {"Lower bound", PageColumn::Right},
                         {"Required", PageColumn::Right},
                         {"Notes"}}};
    for (const SurveyRow& row : survey.rows) {
        section.rows.push_back({std::string(row.runtime ? nameOf(*row.runtime) : "none"),
                                std::string(plannerNameOf(row)), groupedDigits(row.totalBytes.value),
                                groupedDigits(row.lowerBound.value),
                                std::string(hedgeOf(certaintyOf(row.estimated, row.hasUnknownSizes))) +
                                    groupedDigits(row.requiredBytes.value),
                                surveyNotes(row, smallest)});
    }
    for (const auto& [runtime, refusal] : survey.refusals) {
        section.lines.push_back(fmt::format("Not with {}: {}", nameOf(runtime), refusal));
    }
    std::string subtitle(nameOf(survey.options.training.mode));
    if (const std::string device = deviceText(survey.options); !device.empty()) {
        subtitle += " on " + device;
    }
    if (const auto& verdict = survey.rows.front().verdict) {
        subtitle += ", with a budget of " + budgetText(*verdict);
    }
    return {survey.name, subtitle, {section}};
}

std::string surveyJson(const Survey& survey) {
    return JsonWriter::document([&](JsonWriter& json) {
        json.field("format", "arenascope-survey");
        json.field("version", 1);
        json.field("name", survey.name);
        json.field("options", survey.options);
        json.records("plans", survey.rows, [&](const SurveyRow& row) {
            json.field("runtime", row.runtime);
            json.field("planner", plannerNameOf(row));
            json.field("own_planner", row.ownPlanner);
            json.field("reachable", row.reachable);
            json.field("total_bytes", row.totalBytes);
            json.field("lower_bound", row.lowerBound);
            json.field("required_bytes", row.requiredBytes);
            json.field("estimated", row.estimated);
            json.field("unknown_sizes", row.hasUnknownSizes);
            json.field("errors", row.errors);
            if (row.verdict) {
                json.field("fit", row.verdict->fit);
            }
        });
        json.field("refusals", survey.refusals);
    });
}

}  // namespace arenascope
