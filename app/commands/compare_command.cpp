#include <algorithm>

#include "app/commands/command.h"
#include "app/commands/plan_flags.h"
#include "core/base/numbers.h"
#include "core/model_file/model_reader.h"
#include "core/reports/comparison_report.h"
#include "core/reports/survey_report.h"
#include "core/workflows/open_plan.h"

namespace arenascope {
namespace {

/// A size, or a share of the base.
class GrowthLimit {
public:
    explicit GrowthLimit(std::string_view text) {
        text = trimmed(text);
        if (!text.ends_with('%')) {
            size_ = parseSize(text);
            return;
        }
        constexpr double mostPercent = 10'000;
        percent_ = parseNumber<double>(trimmed(text.substr(0, text.size() - 1)));
        require(percent_ >= 0 && percent_ <= mostPercent, "'{}' is not from 0 to {} %", text, mostPercent);
    }

    [[nodiscard]] Bytes of(Bytes base) const {
        return size_ + Bytes(static_cast<std::int64_t>(static_cast<double>(base.value) * percent_ / 100));
    }

private:
    Bytes size_;
    double percent_ = 0;
};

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
        const Survey survey = sourceKindOf(input_) == SourceKind::Model
                                  ? surveyModel(loadModel(input_), options_)
                                  : surveySchedule(openPlan(input_, options_).plan->schedule);
        publish(surveyPage(survey), surveyJson(survey));
        const auto fits = [](const SurveyRow& row) { return !row.verdict || row.verdict->fit == Fit::Fits; };
        return std::ranges::any_of(survey.rows, fits) ? "" : "no plan fits the budget";
    }

    [[nodiscard]] std::string compare() const {
        const PlanOptions limits{.budget = {.ram = options_.budget.ram, .reserve = options_.budget.reserve}};
        const auto open = [&](const Path& path, const PlanOptions& options) {
            return openPlan(path, sourceKindOf(path) == SourceKind::SavedPlan ? limits : options).plan;
        };
        const PlanPtr base = open(base_, options_);
        // Like is compared with like: a saved base lends its options to a model that is given none.
        const bool inherits = options_ == limits && sourceKindOf(base_) == SourceKind::SavedPlan &&
                              sourceKindOf(input_) == SourceKind::Model;
        const Comparison comparison =
            comparePlans(base, open(input_, inherits ? base->schedule.options : options_));
        const auto maxGrowth = limit_ ? std::optional(limit_->of(base->requiredBytes)) : std::nullopt;
        publish(comparisonPage(comparison, maxGrowth), comparisonJson(comparison, maxGrowth));
        if (const auto verdict = verdictOf(*comparison.after); verdict && verdict->fit != Fit::Fits) {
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
