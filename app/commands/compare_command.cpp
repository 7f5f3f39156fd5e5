#include <algorithm>

#include "app/commands/command.h"
#include "app/commands/plan_flags.h"
#include "core/reports/comparison_report.h"
#include "core/reports/survey_report.h"
#include "core/workflows/compare.h"

namespace arenascope {
namespace {

class CompareCommand : public Command {
public:
    explicit CompareCommand(Flags& flags) {
        flags.input("FILE", input_, "A model, a saved plan or a list of buffers", Flags::Required);
        flags.input("BASE", base_,
                    "What to compare it with; without one, all runtimes and planners are listed");
        flags.value(
            "--max-growth", "SIZE|N%", [this](const std::string& text) { limit_.emplace(text); },
            "End with 1 if FILE requires more than this beyond BASE");
        flags.outputs("-o,--output", outputs_, "Write the result as .json, .md or .txt; may be repeated");
        declarePlanFlags(flags, options_);
    }

    ExitStatus run() override {
        require(!limit_ || !base_.empty(), "--max-growth needs a BASE to compare with");
        for (const Path& output : outputs_) {
            const std::string extension = extensionOf(output);
            require(extension == ".json" || extension == ".md" || extension == ".txt",
                    "{}: a comparison is written as .json, .md or .txt", output.string());
        }
        const std::string failure = base_.empty() ? survey() : compare();
        if (!failure.empty()) {
            throw RunError(fmt::format("{}: {}", input_.string(), failure));
        }
        return ExitStatus::Done;
    }

private:
    // These two give the reason why a check failed, if one did.

    [[nodiscard]] std::string survey() const {
        const Survey survey = surveyFile(input_, options_);
        publish(surveyPage(survey), surveyJson(survey));
        const auto fits = [](const SurveyRow& row) { return !row.verdict || row.verdict->fit == Fit::Fits; };
        return std::ranges::any_of(survey.rows, fits) ? "" : "no plan fits the budget";
    }

    [[nodiscard]] std::string compare() const {
        const Comparison comparison = compareFiles(input_, base_, options_);
        const auto maxGrowth =
            limit_ ? std::optional(limit_->of(comparison.before->requiredBytes)) : std::nullopt;
        publish(comparisonPage(comparison, maxGrowth), comparisonJson(comparison, maxGrowth));
        if (const auto& verdict = comparison.after->verdict; verdict && verdict->fit != Fit::Fits) {
            return verdict->summary;
        }
        return maxGrowth ? growthFailure(comparison, *maxGrowth) : "";
    }

    void publish(const Page& page, const std::string& json) const {
        const std::string text = pageAsText(page);
        for (const Path& output : outputs_) {
            const std::string extension = extensionOf(output);
            writeFile(output, extension == ".json" ? json : extension == ".md" ? pageAsMarkdown(page) : text);
        }
        fmt::print("{}", text);
    }

    Path input_;
    Path base_;
    std::optional<GrowthLimit> limit_;
    std::vector<Path> outputs_;
    PlanOptions options_;
};

const CommandEntry compareEntry(
    "compare", "List a model under all runtimes and planners, or tell what grew since a base",
    makeCommand<CompareCommand>);

}  // namespace
}  // namespace arenascope
