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
        require(!command_ || offsets_.empty(), "give either --offsets or --planner-command, not both");
        require(arena_.empty() || !offsets_.empty() || std::ranges::any_of(outputs_, isArenaCsv),
                "--arena goes with --offsets, or with a {} report", arenaCsvSuffix);
        OpenedFirmware opened = withProgress("Planning", [&] { return openFirmware(files_, options_); });
        Firmware& firmware = opened.firmware;
        const bool bringsOffsets = command_ || !offsets_.empty();
        require(firmware.sole() || (!bringsOffsets && arena_.empty()),
                "--offsets, --arena and --planner-command take one model");
        if (bringsOffsets) {
            firmware = firmwareOf(command_ ? withPlanner(*firmware.sole(), *command_)
                                           : withOffsetsFrom(*firmware.sole(), offsets_, arena_));
        }
        const LazyRemedies remedies = remediesToReport(opened.models, firmware);
        for (const Path& output : outputs_) {
            const Progress progress("Making " + printable(output.filename().string()));
            writeFile(output, reportOf(firmware, output, remedies));
        }
        fmt::print("{}", summaryOf(firmware));
        // Whoever brings offsets wants them checked.
        if (const std::string failure = failureOf(firmware, strict_ || (bringsOffsets && firmware.hasErrors));
            !failure.empty()) {
            const bool couldFit =
                !opened.models.empty() && firmware.verdict && firmware.verdict->fit == Fit::Over;
            throw RunError(fmt::format("{}: {}{}", files_.size() == 1 ? input_.string() : firmware.name(),
                                       failure,
                                       couldFit ? "; `arenascope fit` lists ways to need less" : ""));
        }
        return ExitStatus::Done;
    }

private:
    [[nodiscard]] std::string reportOf(const Firmware& firmware, const Path& file,
                                       const LazyRemedies& remedies) const {
        const PlanPtr plan = firmware.sole();
        if (!plan) {
            return firmwareReport(firmware, file);
        }
#if ARENASCOPE_GUI
        if (isDrawnReport(file)) {
            return drawnReport(*plan, extensionOf(file), remedies.get());
        }
#endif
        return isArenaCsv(file) ? arenaCsv(plan->schedule, plannedArenaNamed(plan->schedule, arena_))
                                : textReport(*plan, file, remedies);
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
