#pragma once

#include "core/execution/execution.h"
#include "core/ir/training_values.h"

namespace arenascope {

/// Inputs and targets, checked against a training plan and converted to the types that it takes.
class DataSet {
public:
    /// One file for each input of the model. For cross-entropy, class numbers become one-hot targets. Data
    /// that does not suit the model is an InputError that names the file.
    DataSet(const Execution& execution, const std::vector<Samples>& inputs, const Samples& targets);

    [[nodiscard]] std::int64_t samples() const { return samples_; }
    [[nodiscard]] std::int64_t batch() const { return batch_; }

    /// At least 1. An incomplete batch at the end is dropped.
    [[nodiscard]] std::int64_t stepsPerEpoch() const { return samples_ / batch_; }

    /// Makes these samples, a batch of them, the execution's inputs and target.
    void feed(Execution& execution, std::span<const std::int64_t> chosen) const;

    [[nodiscard]] std::span<const float> targetOf(std::int64_t sample) const;

private:
    std::int64_t batch_ = 1;
    std::int64_t samples_ = 0;
    std::vector<std::vector<std::byte>> inputs_;
    std::vector<std::byte> targets_;
};

}  // namespace arenascope
