#include <algorithm>
#include <fmt/format.h>

#include "app/commands/command.h"
#include "app/commands/plan_flags.h"
#include "app/commands/progress.h"
#include "core/formats/arena_csv.h"
#include "core/reports/firmware/firmware_report.h"
#include "core/reports/remedies_section.h"
#include "core/reports/summary.h"
#include "core/reports/text_report.h"
#include "core/workflows/firmware/open_firmware.h"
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

bool isArenaCsv(const Path& file) {
    return lowerCase(file.string()).ends_with(arenaCsvSuffix);
}

std::string reportContent(const Plan& plan, const Path& file, const LazyRemedies& remedies) {
#if ARENASCOPE_GUI
    if (isDrawnReport(file)) {
        return drawnReport(plan, extensionOf(file), remedies.get());
    }
#endif
    return textReport(plan, file, remedies);
}

class PlanCommand : public Command {
public:
    explicit PlanCommand(Flags& flags) {
        flags.input("FILE", input_, "A model, a saved plan or firmware (.json), or a list of buffers (.csv)",
                    Flags::Required);
        flags.inputs("MODEL", files_, "Further models of the same firmware, in the order of allocation");
        flags.outputs("-o,--output", outputs_, "Write a report; may be repeated: " + reportSuffixes());
        flags.toggle("--strict", strict_, "End with 1 on an error finding, or on a size that is not known");
        flags.input("--offsets", offsets_,
                    "Check your own offsets: a CSV file with the columns id and offset");
        flags.value(
            "--arena", "NAME", [this](const std::string& name) { arena_ = name; },
            "The arena that --offsets and a .minimalloc.csv report are about, if there are several");
        declarePlannerCommand(flags, command_);
        declarePlanFlags(flags, options_);
    }

    ExitStatus run() override {
        for (const Path& output : outputs_) {
            require(isTextReport(output) || isDrawnReport(output),
                    "{}: no report has this extension; choose from {}", output.string(), reportSuffixes());
        }
        files_.insert(files_.begin(), input_);
        isFirmware(files_) ? planTogether() : planAlone();
        return ExitStatus::Done;
    }

private:
    void planAlone() const {
        require(!command_ || offsets_.empty(), "give either --offsets or --planner-command, not both");
        require(arena_.empty() || !offsets_.empty() || std::ranges::any_of(outputs_, isArenaCsv),
                "--arena goes with --offsets, or with a {} report", arenaCsvSuffix);
        OpenedPlan opened = withProgress("Planning", [&] { return openPlan(input_, options_); });
        if (command_) {
            opened.plan = withPlanner(*opened.plan, *command_);
        } else if (!offsets_.empty()) {
            opened.plan = withOffsetsFrom(*opened.plan, offsets_, arena_);
        }
        const Schedule& schedule = opened.plan->schedule;
        const LazyRemedies remedies = remediesToReport(opened.model, schedule.options);
        for (const Path& output : outputs_) {
            const Progress progress("Making " + printable(output.filename().string()));
            writeFile(output, isArenaCsv(output) ? arenaCsv(schedule, plannedArenaNamed(schedule, arena_))
                                                 : reportContent(*opened.plan, output, remedies));
        }
        fmt::print("{}", planSummary(*opened.plan));
        // Whoever brings offsets wants them checked.
        const bool isStrict = strict_ || ((command_ || !offsets_.empty()) && opened.plan->hasErrors());
        failIf(input_.string(), failureOf(*opened.plan, isStrict),
               opened.model ? opened.plan->verdict : std::nullopt);
    }

    void planTogether() const {
        require(!command_ && offsets_.empty() && arena_.empty(),
                "--offsets, --arena and --planner-command take one model");
        const auto [firmware, models] =
            withProgress("Planning", [&] { return openFirmware(files_, options_); });
        for (const Path& output : outputs_) {
            writeFile(output, firmwareReport(firmware, output));
        }
        fmt::print("{}", pageAsText(firmwarePage(firmware)));
        failIf(firmwareName(firmware), failureOf(firmware, strict_),
               models.empty() ? std::nullopt : firmware.verdict);
    }

    /// `ofModels` is the verdict, if `fit` could take the same files.
    static void failIf(const std::string& name, const std::string& failure,
                       const std::optional<Verdict>& ofModels) {
        if (!failure.empty()) {
            throw RunError(fmt::format(
                "{}: {}{}", name, failure,
                ofModels && ofModels->lacksRam() ? "; `arenascope fit` lists ways to need less" : ""));
        }
    }

    Path input_;
    std::vector<Path> files_;
    std::vector<Path> outputs_;
    Path offsets_;
    std::string arena_;
    std::optional<PlannerCommand> command_;
    bool strict_ = false;
    PlanOptions options_;
};

const CommandEntry planEntry("plan", "Tell how much memory a model needs and why, and write reports",
                             makeCommand<PlanCommand>);

}  // namespace
}  // namespace arenascope
