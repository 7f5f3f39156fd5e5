#include "app/lessons/solution.h"

#include <QRegularExpression>
#include <algorithm>

#include "core/base/numbers.h"
#include "core/formats/arena_csv.h"
#include "core/planning/analysis/labels.h"
#include "core/planning/options/option_changes.h"
#include "core/workflows/open_plan.h"
#include "core/workflows/survey.h"

namespace arenascope {
namespace {

std::int64_t measured(const Plan& plan, const LessonTask& task) {
    const auto& buffers = plan.schedule.buffers;
    const auto buffer = [&] {
        const BufferId found = bufferNamed(plan, task.buffer);
        require(found.valid(), "the plan has no \"buffer\" with the label or the key '{}'", task.buffer);
        return found;
    };
    switch (task.measure) {
        case Measure::LowerBound: return plan.lowerBound.value;
        case Measure::Live:
            require(plan.live.has(task.step), "the plan has no \"step\" {}", task.step);
            return plan.live[task.step].value;
        case Measure::Size: return buffers[buffer()].size.value;
        case Measure::Offset: return plan.offsets[buffer()].value;
        case Measure::PeakStep: return plan.peakStep.value;
        case Measure::First: return buffers[buffer()].first.value;
        case Measure::Last: return buffers[buffer()].last.value;
        case Measure::Arena: break;
    }
    return (task.arena.empty() ? plan.totalBytes
                               : plan.arenas[plannedArenaNamed(plan.schedule, task.arena)].bytes)
        .value;
}

/// The bytes of the weights that get a gradient.
Bytes trainedWeightBytes(const Plan& plan) {
    std::map<TensorIndex, Bytes> gradients;
    Bytes bytes;
    for (const Buffer& buffer : plan.schedule.buffers) {
        if (buffer.role == Role::Gradient && gradients.emplace(buffer.tensor, buffer.size).second) {
            bytes += plan.schedule.model && buffer.tensor.valid()
                         ? plan.schedule.model->graphs[buffer.graph].tensors[buffer.tensor].size()
                         : buffer.size;
        }
    }
    return bytes;
}

}  // namespace

Solution::Solution(const LessonPage& page)
    : task_(*page.task), startingPlanner_(page.options.runtime.planner) {
    if (task_.kind == TaskKind::Ask) {
        return;
    }
    within(fmt::format("page '{}'", page.heading), [&] {
        for (const LessonTask::Choice& choice : task_.choices) {
            scores_.push_back({choice.label, openPlan(page.file, choice.options).plan->totalBytes});
        }
        if (!scores_.empty()) {
            task_.options =
                task_.choices[std::ranges::min_element(scores_, {}, &Score::bytes) - scores_.begin()].options;
        }
        plan_ = openPlan(page.file, task_.options).plan;
        value_ = measured(*plan_, task_);
        if (countsSteps()) {
            rightSteps_ =
                task_.measure == Measure::PeakStep ? stepsAtPeak(*plan_) : std::vector{StepIndex(value_)};
        }
        if (task_.kind == TaskKind::Pack || task_.kind == TaskKind::Own) {
            for (const SurveyRow& row : surveySchedule(plan_->schedule).rows) {
                scores_.push_back({std::string(nameOf(*row.planner)), row.totalBytes});
            }
            scores_.back().label +=
                std::ranges::all_of(plan_->arenas, &ArenaUsage::optimal) ? ", proved" : "";
        }
    });
}

std::string Solution::answer() const {
    if (task_.kind == TaskKind::Ask) {
        return std::ranges::find_if(task_.choices, &LessonTask::Choice::right)->label;
    }
    if (task_.kind == TaskKind::Choose) {
        return std::ranges::min_element(scores_, {}, &Score::bytes)->label;
    }
    return countsSteps() ? fmt::format("step {}", fmt::join(rightSteps_, " or "))
                         : roundedSize(Bytes(value_));
}

std::string Solution::filled(const std::string& markdown) const {
    return QString::fromStdString(markdown)
        .replace("{answer}", QString::fromStdString(answer()))
        .toStdString();
}

Feedback Solution::checkPrediction(std::string_view typed) const {
    const std::string text = lowerCase(trimmed(typed));
    try {
        return countsSteps() ? checkStep(text) : checkSize(text);
    } catch (const InputError&) {
        return {false, countsSteps() ? "Type the number of a step." : "Type a size, such as 4096 or 4 KiB."};
    }
}

Feedback Solution::checkStep(std::string_view text) const {
    static const QRegularExpression separator(R"(steps?|\bor\b|\band\b|[\s,]+)");
    const QStringList numbers =
        QString::fromStdString(std::string(text)).split(separator, Qt::SkipEmptyParts);
    require(!numbers.isEmpty(), "no step is named");
    for (const QString& number : numbers) {
        const StepIndex step(parseNumber<std::int32_t>(number.toStdString()));
        if (std::ranges::count(rightSteps_, step) == 0) {
            const bool isEarly = rightSteps_.empty() || step < rightSteps_.back();
            return {false, fmt::format("Step {} is too {}.", step, isEarly ? "early" : "late")};
        }
    }
    return {true, "Right: " + answer() + "."};
}

Feedback Solution::checkSize(const std::string& text) const {
    const auto isRight = [&](const std::string& size) { return roundedSize(parseSize(size)) == answer(); };
    const std::string number = text.substr(0, text.find_first_not_of("0123456789."));
    const std::string_view unit = trimmed(std::string_view(text).substr(number.size()));
    // The right number with the wrong unit deserves more than "too low".
    if (!number.empty() && (unit.empty() || unit == "b" || unit == "bytes") && isRight(number + "KiB")) {
        return {
            false,
            fmt::format("That means {0} bytes. If you meant KiB, which are 1,024 bytes each, type {0} KiB.",
                        number)};
    }
    if (isRight(text)) {
        return {true, "Right: " + exactSize(Bytes(value_)) + "."};
    }
    if (unit == "kb" && isRight(number + "KiB")) {
        return {false, fmt::format("A kB is 1,000 bytes, and a KiB is 1,024. Try {} KiB.", number)};
    }
    const Bytes size = parseSize(text);
    return {false, fmt::format("{} is too {}.", exactSize(size), size.value < value_ ? "low" : "high")};
}

Feedback Solution::checkChoice(std::size_t choice) const {
    if (task_.kind == TaskKind::Ask) {
        return task_.choices.at(choice).right ? Feedback{true, "Right."} : Feedback{false, "That is not it."};
    }
    const Bytes bytes = scores_.at(choice).bytes;
    return bytes.value == value_
               ? Feedback{true, fmt::format("Right: that needs {}.", roundedSize(bytes))}
               : Feedback{false, fmt::format("That needs {}. Another needs less.", roundedSize(bytes))};
}

Feedback Solution::checkPlan(const Plan& learners) const {
    const PlanOptions& theirs = learners.schedule.options;
    const PlanOptions& ours = plan_->schedule.options;
    if (learners.hasErrors()) {
        return {false,
                "This plan has errors, so its size does not count. Findings lists them; Ctrl+Z undoes."};
    }
    if (task_.kind == TaskKind::Pack && startingPlanner_ && theirs.runtime.planner &&
        theirs.runtime.planner != startingPlanner_) {
        return {false, "That is a planner's work. Press Ctrl+Z, and drag the buffers yourself."};
    }
    if (theirs.training.mode != ours.training.mode || theirs.shapes.batch != ours.shapes.batch ||
        trainedWeightBytes(learners) < trainedWeightBytes(*plan_)) {
        return {false,
                "That changes the job. Keep the mode and the batch, and train no fewer weights than asked."};
    }
    if (learners.totalBytes > plan_->totalBytes) {
        return {false, fmt::format("The arena now takes {}. The goal is {}.",
                                   roundedSize(learners.totalBytes), answer())};
    }
    if (learners.requiredBytes > plan_->requiredBytes) {
        return {false, "The arena is small enough, but only because more now lies outside it."};
    }
    return {true, fmt::format("Done: {}, and the checker finds no fault.", roundedSize(learners.totalBytes))};
}

Feedback Solution::checkOwnPlanner(const Plan& learners) const {
    if (optionsOfStage(learners.schedule.options, Stage::Schedule) !=
        optionsOfStage(plan_->schedule.options, Stage::Schedule)) {
        return {false, "That is another problem than the lesson's. Ctrl+Z brings the options back."};
    }
    if (const auto error = std::ranges::find(learners.findings, Level::Error, &Finding::level);
        error != learners.findings.end()) {
        return {false, fmt::format("Your planner's answer is wrong, so its size does not count. {}",
                                   error->message)};
    }
    std::string ranking;
    for (const auto& [words, order] : {std::pair("It beats", std::strong_ordering::less),
                                       std::pair("It ties with", std::strong_ordering::equal),
                                       std::pair("It loses to", std::strong_ordering::greater)}) {
        std::vector<std::string> names;
        for (const Score& score : scores_) {
            if ((learners.totalBytes <=> score.bytes) == order) {
                names.push_back(score.label.substr(0, score.label.find(',')));
            }
        }
        ranking += names.empty() ? "" : fmt::format(" {} {}.", words, fmt::join(names, ", "));
    }
    const bool isSmallEnough = learners.totalBytes <= plan_->totalBytes;
    return {isSmallEnough,
            fmt::format("Your planner makes no fault, and needs {}.{}{}", roundedSize(learners.totalBytes),
                        ranking, isSmallEnough ? "" : " The goal is " + answer() + ".")};
}

}  // namespace arenascope
