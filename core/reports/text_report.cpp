#include "core/reports/text_report.h"

#include <algorithm>

#include "core/formats/arena_csv.h"
#include "core/formats/plan_json.h"
#include "core/reports/c_header.h"
#include "core/reports/html_report.h"
#include "core/reports/layer_report.h"
#include "core/reports/plan_csv.h"
#include "core/reports/summary.h"
#include "core/reports/traces.h"

namespace arenascope {
namespace {

struct ReportWriter {
    TextReportFormat format;
    std::string (*write)(const Plan&, const LazyRemedies&);
};

template <std::string (*Write)(const Plan&)>
std::string fromPlanAlone(const Plan& plan, const LazyRemedies& /*remedies*/) {
    return Write(plan);
}

std::string htmlWithRemedies(const Plan& plan, const LazyRemedies& remedies) {
    return planHtml(plan, remedies.get());
}

std::string onlyArenaCsv(const Plan& plan) {
    return arenaCsv(plan.schedule, plannedArenaNamed(plan.schedule, {}));
}

// A suffix comes before the shorter one that it ends in.
constexpr std::array reportWriters{
    ReportWriter{{".layers.csv", "Table of layers"}, fromPlanAlone<layersCsv>},
    ReportWriter{{".layers.json", "Layers as JSON"}, fromPlanAlone<layersJson>},
    ReportWriter{{".layers.md", "Layers as Markdown"}, fromPlanAlone<layersMarkdown>},
    ReportWriter{{".layers.html", "Layers as a web page"}, fromPlanAlone<layersHtml>},
    ReportWriter{{".layers.txt", "Layers as text"}, fromPlanAlone<layersText>},
    ReportWriter{{".ledger.csv", "Claims and releases"}, fromPlanAlone<ledgerCsv>},
    ReportWriter{{arenaCsvSuffix, "Buffers for another planner"}, fromPlanAlone<onlyArenaCsv>},
    ReportWriter{{".html", "Web page"}, htmlWithRemedies},
    ReportWriter{{".md", "Markdown summary"}, fromPlanAlone<planMarkdown>},
    ReportWriter{{".txt", "Text summary"}, fromPlanAlone<planText>},
    ReportWriter{{".csv", "Table of buffers"}, fromPlanAlone<planCsv>},
    ReportWriter{{".h", "C header"}, fromPlanAlone<planHeader>},
    ReportWriter{{".trace.json", "Perfetto trace"}, fromPlanAlone<perfettoTrace>},
    ReportWriter{{".tracealloc.json", "Mondrian trace"}, fromPlanAlone<mondrianTrace>},
    ReportWriter{{".json", "Saved plan"}, fromPlanAlone<planJson>},
};

const ReportWriter* reportWriterFor(const Path& file) {
    const std::string name = lowerCase(file.filename().string());
    const auto* found = std::ranges::find_if(
        reportWriters, [&](const ReportWriter& writer) { return name.ends_with(writer.format.suffix); });
    return found == reportWriters.end() ? nullptr : found;
}

}  // namespace

std::vector<TextReportFormat> textReportFormats() {
    std::vector<TextReportFormat> formats(reportWriters.size());
    std::ranges::transform(reportWriters, formats.begin(), &ReportWriter::format);
    return formats;
}

bool isTextReport(const Path& file) {
    return reportWriterFor(file) != nullptr;
}

std::string textReport(const Plan& plan, const Path& file, const LazyRemedies& remedies) {
    const ReportWriter* writer = reportWriterFor(file);
    require(writer != nullptr, "{}: no report has this extension", file.string());
    return writer->write(plan, remedies);
}

}  // namespace arenascope
