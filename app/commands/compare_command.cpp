#include <algorithm>

#include "app/commands/command.h"
#include "app/commands/plan_flags.h"
#include "app/commands/progress.h"
#include "core/formats/origin.h"
#include "core/reports/firmware/firmware_comparison_report.h"
#include "core/reports/html_page.h"
#include "core/reports/provenance.h"
#include "core/reports/survey_report.h"
#include "core/workflows/compare.h"
#include "core/workflows/firmware/open_firmware.h"

namespace arenascope {
namespace {

class CompareCommand : public Command {
public:
    explicit CompareCommand(Flags& flags) {
        flags.input("FILE", input_, "A model, a saved plan or firmware, or a list of buffers",
                    Flags::Required);
        flags.inputs(
            "BASE", others_,
            "What to compare it with; without one, all runtimes and planners are listed. The further "
            "models of a firmware stand before it");
        flags.value(
            "--max-growth", "SIZE|N%", [this](const std::string& text) { ramLimit_.emplace(text); },
            "End with 1 if FILE requires more than this beyond BASE");
        flags.value(
            "--max-flash-growth", "SIZE|N%", [this](const std::string& text) { flashLimit_.emplace(text); },
            "The same for the flash that the models take");
        declarePlannerCommand(flags, command_);
        flags.outputs("-o,--output", outputs_,
                      "Write the result as .json, .html, .md or .txt; may be repeated");
        declarePlanFlags(flags, options_);
    }

    ExitStatus run() override {
        require(!ramLimit_ || !others_.empty(), "--max-growth needs a BASE to compare with");
        require(!flashLimit_ || !others_.empty(), "--max-flash-growth needs a BASE to compare with");
        for (const Path& output : outputs_) {
            const std::string extension = extensionOf(output);
            require(extension == ".json" || isPageFile(output),
                    "{}: a comparison is written as .json, .html, .md or .txt", output.string());
        }
        const std::string failure = others_.empty() ? survey() : compare();
        if (!failure.empty()) {
            throw RunError(fmt::format("{}: {}", input_.string(), failure));
        }
        return ExitStatus::Done;
    }

private:
    // These give the reason why a check failed, if one did.

    [[nodiscard]] std::string survey() const {
        require(!isSavedFirmware(input_), "{}: a firmware needs a BASE to compare with", input_.string());
        const Survey survey =
            withProgress("Planning", [&] { return surveyFile(input_, options_, command_); });
        publish(surveyPage(survey), surveyJson(survey));
        return survey.anyFits() ? "" : "no plan that a runtime makes fits the budget";
    }

    [[nodiscard]] std::string compare() const {
        std::vector<Path> files{input_};
        files.insert(files.end(), others_.begin(), others_.end() - 1);
        const Path& base = others_.back();
        const FirmwareComparison comparison =
            withProgress("Planning", [&] { return compareFiles(files, base, options_, command_); });
        // A plan of an earlier release knows only its model's constants, which are less than its file.
        const Schedule& before = comparison.before.plans.front()->schedule;
        require(!flashLimit_ || before.model || before.origin.fileBytes > 0_B,
                "{}: it does not tell the size of a model's file; plan the base again", base.string());
        const SizeChange& flash = comparison.flash;
        const auto bytesOf = [](const std::optional<GrowthLimit>& limit, const SizeChange& change) {
            return limit ? std::optional(limit->of(change.before)) : std::nullopt;
        };
        const GrowthLimits limits{bytesOf(ramLimit_, comparison.required), bytesOf(flashLimit_, flash),
                                  flash.name};
        publish(comparisonPage(comparison, limits), comparisonJson(comparison, limits));
        const std::string failure = failureOf(comparison.after.verdict);
        return failure.empty() ? growthFailure(comparison, limits) : failure;
    }

    void publish(const Page& page, const std::string& json) const {
        for (const Path& output : outputs_) {
            writeFile(output, isPageFile(output) ? pageFile(withProvenance(page), output) : json);
        }
        fmt::print("{}", pageAsText(page));
    }

    [[nodiscard]] Page withProvenance(Page page) const {
        std::vector<Origin> files{originOfFile(input_)};
        std::ranges::transform(others_, std::back_inserter(files), originOfFile);
        page.sections.push_back(provenanceSection("compare", files, options_));
        return page;
    }

    Path input_;
    std::vector<Path> others_;
    std::optional<GrowthLimit> ramLimit_;
    std::optional<GrowthLimit> flashLimit_;
    std::optional<PlannerCommand> command_;
    std::vector<Path> outputs_;
    PlanOptions options_;
};

const CommandEntry compareEntry(
    "compare", "List a model under all runtimes and planners, or tell what grew since a base",
    makeCommand<CompareCommand>);

}  // namespace
}  // namespace arenascope
