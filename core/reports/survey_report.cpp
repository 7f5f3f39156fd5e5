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

bool isGenerated(const SurveyRow& row) {
    return row.runtime && traitsOf(*row.runtime).generatesCode;
}

/// Somebody can run it, and its size is known.
bool isDeployable(const SurveyRow& row) {
    return row.reachable && row.errors == 0 && !row.hasUnknownSizes && !row.isTooLowForDevices;
}

bool missesBudget(const SurveyRow& row) {
    return row.verdict && row.verdict->fit != Fit::Fits;
}

std::string requiredCell(const SurveyRow& row) {
    return std::string(hedgeOf(certaintyOf(row.estimated, row.hasUnknownSizes))) +
           groupedDigits(row.requiredBytes.value);
}

std::string choiceText(const SurveyRow& row) {
    const std::string planner =
        row.planner ? fmt::format("the {} planner", nameOf(*row.planner)) : "your planner";
    return fmt::format("{} needs {} bytes",
                       !row.runtime       ? planner
                       : isGenerated(row) ? "a compiled program"
                                          : fmt::format("{} with {}", nameOf(*row.runtime), planner),
                       requiredCell(row));
}

std::string surveyNotes(const SurveyRow& row) {
    std::vector<std::string> notes;
    for (const auto& [applies, note] : {
             std::pair<bool, std::string>{
                 row.ownPlanner && row.reachable,
                 isGenerated(row) ? "generated C, in place of an interpreter" : "its own planner"},
             {row.errors > 0, counted(row.errors, "error")},
             {row.hasUnknownSizes, "unknown sizes come on top"},
             {row.isTooLowForDevices && !row.verdict, "a device needs more"},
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

std::string verdictSentence(const SurveyRow& row) {
    return row.verdict ? " Verdict: " + row.verdict->summary + "." : "";
}

PageSection bestChoiceSection(const std::vector<SurveyRow>& ranked) {
    PageSection section{.heading = "The best choice"};
    const SurveyRow& best = ranked.front();
    if (!isDeployable(best)) {
        section.lines.emplace_back(
            "There is none: each plan below has an error, has a size that is not known, or is not that of "
            "a stock runtime.");
        return section;
    }
    section.lines.emplace_back(fmt::format(
        "The least of all that run as they are and without an error: {}. {}{}", choiceText(best),
        isGenerated(best) ? "It needs no interpreter's records, and can stream large tensors by rows."
        : best.totalBytes == best.lowerBound
            ? "Its offsets are at the lower bound, so no other planner can help."
            : fmt::format("Other offsets could save up to {} bytes.",
                          groupedDigits((best.totalBytes - best.lowerBound).value)),
        verdictSentence(best)));
    const auto interpreted = std::ranges::find_if(
        ranked, [](const SurveyRow& row) { return isDeployable(row) && !isGenerated(row); });
    if (isGenerated(best) && interpreted != ranked.end()) {
        section.lines.emplace_back(fmt::format("If you keep an interpreter, {}.{}", choiceText(*interpreted),
                                               verdictSentence(*interpreted)));
    }
    return section;
}

PageSection rankingSection(std::string heading, const std::vector<SurveyRow>& ranked, bool reachable) {
    PageSection section{std::move(heading),
                        {{"Runtime"},
                         {"Planner"},
                         {"Required", PageColumn::Right},
                         {"Arenas", PageColumn::Right},
                         {"Outside", PageColumn::Right},
                         {"Lower bound", PageColumn::Right},
                         {"Notes"}}};
    for (const SurveyRow& row : ranked) {
        if (row.reachable == reachable) {
            section.rows.push_back({std::string(row.runtime ? nameOf(*row.runtime) : "none"),
                                    std::string(plannerNameOf(row)), requiredCell(row),
                                    groupedDigits(row.totalBytes.value),
                                    groupedDigits((row.requiredBytes - row.totalBytes).value),
                                    groupedDigits(row.lowerBound.value), surveyNotes(row)});
        }
    }
    return section;
}

PageSection outsideSection(const std::vector<SurveyRow>& ranked) {
    PageSection section{"Outside the arenas",
                        {{"Runtime"}, {"Part"}, {"Bytes", PageColumn::Right}, {"What it is"}}};
    for (const SurveyRow& row : ranked) {
        for (const UnplannedPart& part : row.outside) {
            section.rows.push_back({std::string(nameOf(*row.runtime)), part.name,
                                    std::string(hedgeOf(part.certainty())) + groupedDigits(part.bytes.value),
                                    part.why});
        }
    }
    return section;
}

}  // namespace

Page surveyPage(const Survey& survey) {
    std::vector<SurveyRow> ranked = survey.rows;
    std::ranges::stable_sort(ranked, {}, [](const SurveyRow& row) {
        return std::tuple(!row.reachable, row.errors > 0, row.hasUnknownSizes || row.isTooLowForDevices,
                          row.reachable && missesBudget(row), row.requiredBytes, !row.ownPlanner);
    });
    PageSection stock = rankingSection("Runtimes as they are, the best first", ranked, true);
    stock.lines.emplace_back(
        "Required is the arenas and what lies outside them. The lower bound is the least that any planner "
        "could make of the arenas.");
    for (const auto& [runtime, refusal] : survey.refusals) {
        stock.lines.push_back(fmt::format("Not with {}: {}", nameOf(runtime), refusal));
    }
    std::string subtitle(nameOf(survey.options.training.mode));
    if (const std::string device = deviceText(survey.options); !device.empty()) {
        subtitle += " on " + device;
    }
    if (const auto& verdict = survey.rows.front().verdict) {
        subtitle += ", with a budget of " + budgetText(*verdict);
    }
    return {survey.name,
            subtitle,
            {bestChoiceSection(ranked), stock, outsideSection(ranked),
             rankingSection("For comparison only: not on a stock runtime", ranked, false)}};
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
