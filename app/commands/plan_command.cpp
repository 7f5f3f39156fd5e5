#include <fmt/format.h>

#include "app/commands/command.h"
#include "app/commands/plan_flags.h"
#include "core/planning/verdict.h"
#include "core/reports/summary.h"
#include "core/reports/text_report.h"
#include "core/workflows/open_plan.h"

#if ARENASCOPE_GUI
#include "app/reports/drawn_report.h"
#endif

namespace arenascope {
namespace {

std::string reportSuffixes() {
    std::vector<std::string_view> suffixes;
    for (const TextReportFormat& format : textReportFormats()) {
        suffixes.push_back(format.suffix);
    }
    return fmt::format("{}{}", fmt::join(suffixes, ", "),
                       ARENASCOPE_GUI ? ", .svg, .png, .pdf" : " (.svg, .png and .pdf need a build with Qt)");
}

bool isDrawnReport(const Path& file) {
    const std::string extension = extensionOf(file);
    return ARENASCOPE_GUI && (extension == ".svg" || extension == ".png" || extension == ".pdf");
}

std::string reportContent(const OpenedPlan& opened, const Path& file) {
#if ARENASCOPE_GUI
    if (isDrawnReport(file)) {
        return drawnReport(*opened.plan, extensionOf(file));
    }
#endif
    return textReport(*opened.plan, file, opened.model);
}

class PlanCommand : public Command {
public:
    explicit PlanCommand(Flags& flags) {
        flags.input("FILE", input_, "A model, a saved plan (.json) or a list of buffers (.csv)",
                    Flags::Required);
        flags.outputs("-o,--output", outputs_, "Write a report; may be repeated: " + reportSuffixes());
        flags.toggle("--strict", strict_, "End with 1 on an error finding, or on a size that is not known");
        declarePlanFlags(flags, options_);
    }

    ExitStatus run() override {
        for (const Path& output : outputs_) {
            require(isTextReport(output) || isDrawnReport(output),
                    "{}: no report has this extension; choose from {}", output.string(), reportSuffixes());
        }
        const OpenedPlan opened = openPlan(input_, options_);
        for (const Path& output : outputs_) {
            writeFile(output, reportContent(opened, output));
        }
        fmt::print("{}", planSummary(*opened.plan));
        if (const std::string failure = failureOf(*opened.plan, strict_); !failure.empty()) {
            const bool remediable = opened.model && opened.plan->verdict && opened.plan->verdict->lacksRam();
            throw RunError(fmt::format("{}: {}{}", input_.string(), failure,
                                       remediable ? "; `arenascope fit` lists ways to need less" : ""));
        }
        return ExitStatus::Done;
    }

private:
    Path input_;
    std::vector<Path> outputs_;
    bool strict_ = false;
    PlanOptions options_;
};

const CommandEntry planEntry("plan", "Tell how much memory a model needs and why, and write reports",
                             makeCommand<PlanCommand>);

}  // namespace
}  // namespace arenascope
