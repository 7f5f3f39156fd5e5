#include "core/reports/html_report.h"

#include <fmt/format.h>

#include "core/base/embedded.h"
#include "core/formats/json/json_writer.h"
#include "core/planning/analysis/explain.h"
#include "core/planning/analysis/labels.h"
#include "core/planning/analysis/ledger.h"
#include "core/planning/analysis/tracks.h"
#include "core/planning/analysis/use_chain.h"
#include "core/planning/budget/verdict.h"
#include "core/reports/plan_sections.h"
#include "core/reports/provenance.h"
#include "core/reports/remedies_section.h"

namespace arenascope {
namespace {

constexpr std::size_t findingsOnPage = 200;
constexpr std::size_t ledgerEntriesOnPage = 5000;

void writePageBuffer(JsonWriter& json, const Plan& plan, BufferId id) {
    const Buffer& buffer = plan.schedule.buffers[id];
    json.field("key", buffer.key);
    json.field("name", buffer.name);
    json.field("label", bufferLabel(plan, id));
    json.field("role", buffer.role);
    json.field("arena", buffer.arena);
    json.field("offset", plan.offsets[id]);
    json.field("size", buffer.storage == Storage::Dynamic ? std::nullopt : std::optional(buffer.size));
    json.field("first", buffer.first.value);
    json.field("last", buffer.last.value);
    json.field("uses", plan.uses[id]);
    json.field("why", whyAlive(plan, id));
    json.field("reason", plan.uses[id].empty() ? "" : whyStepReads(plan.schedule, plan.uses[id].back(), id));
    if (const Tensor* tensor = plan.schedule.tensorOf(id)) {
        json.field("tensor", tensor->description());
    }
}

void writePagePart(JsonWriter& json, const UnplannedPart& part) {
    constexpr std::size_t mostCauses = 6;
    json.field("name", part.name);
    json.field("bytes", part.bytes);
    json.field("exact", part.exact);
    json.field("why", part.why);
    const std::vector<UnplannedPart::Cause> causes = part.largestCauses(mostCauses);
    json.records("causes", causes, [&](const UnplannedPart::Cause& cause) {
        json.field("text", cause.text);
        json.field("bytes", cause.bytes);
    });
}

/// What the page's script draws. With no `<` in it, no name can end the script element.
std::string pageData(const Plan& plan) {
    const Schedule& schedule = plan.schedule;
    const std::string data = JsonWriter::document([&](JsonWriter& json) {
        json.field("peak", plan.peakStep);
        json.field("room", roomForTracks(plan));
        const std::vector<Track> tracks = tracksOf(plan);
        json.records("tracks", tracks, [&](const Track& track) {
            writePagePart(json, track.part);
            json.field("arena", track.arena);
            json.field("steady", track.isSameInEveryStep() || track.kind == Track::Blocks);
            json.field("open", track.startsOpen && track.arena.valid());
            json.field("room", track.room);
        });
        const std::vector<PlannedAndRun> orders = bothOrdersOf(schedule);
        json.records("orders", orders, [&](const PlannedAndRun& both) {
            json.field("planned", both.planned);
            json.field("run", both.run);
        });
        const std::vector<LedgerEntry> ledger = ledgerOf(plan);
        json.field("entries", std::ssize(ledger));
        json.records("ledger", std::span(ledger).first(std::min(ledger.size(), ledgerEntriesOnPage)),
                     [&](const LedgerEntry& entry) {
                         json.field("step", entry.step);
                         json.field("kind", entry.kind);
                         json.field("buffer", entry.buffer);
                         json.field("cause", causeOf(plan, entry));
                         json.field("by", authorOf(plan, entry));
                     });
        json.records("arenas", plan.arenas.indexes(), [&](ArenaIndex arena) {
            json.field("name", arenaTitle(plan, arena));
            json.field("bytes", plan.arenas[arena].bytes);
        });
        json.records("steps", schedule.steps.indexes(), [&](StepIndex step) {
            json.field("label", schedule.stepLabel(step));
            json.field("name", plan.labels().ofStep(schedule.steps[step]));
            json.field("live", plan.live[step]);
        });
        json.records("buffers", schedule.buffers.indexes(),
                     [&](BufferId id) { writePageBuffer(json, plan, id); });
        const auto findings = std::span(plan.findings).first(std::min(plan.findings.size(), findingsOnPage));
        json.records("findings", findings, [&](const Finding& finding) {
            json.field("error", finding.level == Level::Error);
            json.field("step", finding.step);
            json.field("buffers", finding.buffers);
        });
    });
    std::string safe;
    for (const char letter : data) {
        safe += letter == '<' ? "\\u003c" : std::string_view(&letter, 1);
    }
    return safe;
}

std::string badgeHtml(const Plan& plan) {
    const auto badge = [](std::string_view tone, std::string_view text) {
        return fmt::format(R"(<span class="badge {}">{}</span>)", tone, htmlEscaped(text));
    };
    if (const auto& verdict = plan.verdict) {
        return badge(verdict->fit == Fit::Fits      ? "good"
                     : verdict->fit == Fit::Unknown ? "unsure"
                                                    : "bad",
                     verdict->summary) +
               fmt::format(R"( <span class="quiet">against {}</span>)", htmlEscaped(budgetText(*verdict)));
    }
    return plan.hasErrors() ? badge("bad", "has errors: see the findings")
                            : badge("good", "checked, no errors");
}

}  // namespace

std::string planHtml(const Plan& plan, const Remedies& remedies) {
    Page page = planPage(plan, findingsOnPage);
    page.sections.push_back(remediesSection(remedies));
    std::string sections;
    for (const PageSection& section : page.sections) {
        sections += sectionAsHtml(section);
    }
    return fmt::format(fmt::runtime(embeddedText("report.html")), fmt::arg("title", htmlEscaped(page.title)),
                       fmt::arg("subtitle", htmlEscaped(page.subtitle)),
                       fmt::arg("hedge", hedgeOf(plan.certainty())),
                       fmt::arg("required", groupedDigits(plan.requiredBytes.value) + " bytes"),
                       fmt::arg("badge", badgeHtml(plan)), fmt::arg("sections", sections),
                       fmt::arg("provenance", sectionAsHtml(provenanceSection(plan))),
                       fmt::arg("table", embeddedText("report_table.js")), fmt::arg("data", pageData(plan)),
                       fmt::arg("style", embeddedText("report.css")),
                       fmt::arg("timeline", embeddedText("report_timeline.js")),
                       fmt::arg("script", embeddedText("report.js")));
}

}  // namespace arenascope
