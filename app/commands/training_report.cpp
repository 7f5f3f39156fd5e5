#include "app/commands/training_report.h"

#include <numeric>

namespace arenascope {
namespace {

double meanLoss(std::span<const float> losses) {
    return std::accumulate(losses.begin(), losses.end(), 0.0) / static_cast<double>(losses.size());
}

}  // namespace

void TrainingReport::add(const TrainingProgress& progress) {
    if (losses_.empty()) {
        firstStep_ = progress.step;
    }
    losses_.push_back(progress.loss);
    const Clock::time_point now = Clock::now();
    if (shown_ == 0 || std::ssize(losses_) == steps_ || now - lastShown_ >= std::chrono::seconds(1)) {
        printAside("step {} of {}, epoch {}: loss {:.6g}{}\n", groupedDigits(progress.step),
                   groupedDigits(firstStep_ + steps_ - 1), groupedDigits(progress.epoch),
                   meanLoss(std::span(losses_).subspan(shown_)),
                   validations_.empty()
                       ? ""
                       : fmt::format("; after step {}, {}", groupedDigits(validations_.back().step),
                                     validations_.back().text()));
        shown_ = losses_.size();
        lastShown_ = now;
    }
}

void TrainingReport::add(const Validation& validation) {
    validations_.push_back(validation);
}

std::string TrainingReport::validationCsv() const {
    std::string text = "step,loss,accuracy\n";
    for (const Validation& validation : validations_) {
        text += fmt::format("{},{},{}\n", validation.step, validation.loss,
                            validation.accuracy ? fmt::format("{}", *validation.accuracy) : "");
    }
    return text;
}

std::string TrainingReport::lossCsv() const {
    std::string text = "step,loss\n";
    std::int64_t step = firstStep_;
    for (const float loss : losses_) {
        text += fmt::format("{},{}\n", step++, loss);
    }
    return text;
}

std::string TrainingReport::summary() const {
    const std::span<const float> losses(losses_);
    const bool byEpoch = std::ssize(losses) >= 2 * stepsPerEpoch_;
    const std::size_t count = byEpoch ? stepsPerEpoch_ : 1;
    return fmt::format("Trained {}. The loss went from {:.6g} in the first {} to {:.6g} in the last.\n",
                       counted(std::ssize(losses), "step"), meanLoss(losses.first(count)),
                       byEpoch ? "epoch" : "step", meanLoss(losses.last(count))) +
           (validations_.empty()
                ? ""
                : fmt::format("At the end, on {}: {}.\n", counted(validations_.back().samples, "sample"),
                              validations_.back().text()));
}

}  // namespace arenascope
