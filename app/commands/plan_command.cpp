#include <fmt/format.h>

#include "app/commands/board_flags.h"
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
    explicit PlanCommand(Flags& flags) : boardFlags_(flags) {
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
        const std::optional<Board> board = boardFlags_.applyTo(options_);
        const OpenedPlan opened = openPlan(input_, options_);
        for (const Path& output : outputs_) {
            writeFile(output, reportContent(opened, output));
        }
        fmt::print("{}", planSummary(*opened.plan));
        const std::string failure = failureOf(opened, board);
        if (!failure.empty()) {
            throw RunError(fmt::format("{}: {}", input_.string(), failure));
        }
        return ExitStatus::Done;
    }

private:
    /// Empty if the plan passes all that was asked of it.
    [[nodiscard]] std::string failureOf(const OpenedPlan& opened, const std::optional<Board>& board) const {
        const Plan& plan = *opened.plan;
        if (const auto verdict = verdictOf(plan); verdict && verdict->fit != Fit::Fits) {
            const bool remediable = verdict->fit == Fit::Over && opened.model;
            return verdict->summary + (remediable ? "; `arenascope fit` lists ways to need less" : "");
        }
        const Bytes flash =
            opened.model ? Bytes(opened.model->file.bytes.size()) : plan.schedule.origin.constantBytes;
        if (board && board->flash && flash > *board->flash) {
            return fmt::format("it needs {} of flash, and {} has {}", exactSize(flash), board->name,
                               exactSize(*board->flash));
        }
        if (strict_ && plan.hasErrors()) {
            return "the plan has an error finding";
        }
        return strict_ && plan.hasUnknownSizes ? "some sizes are known only at run time" : "";
    }

    BoardFlags boardFlags_;
    Path input_;
    std::vector<Path> outputs_;
    bool strict_ = false;
    PlanOptions options_;
};

const CommandEntry planEntry("plan", "Tell how much memory a model needs and why, and write reports",
                             makeCommand<PlanCommand>);

}  // namespace
}  // namespace arenascope
