#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "core/execution/token_feed.h"
#include "core/execution/trainer.h"
#include "core/workflows/training.h"

namespace arenascope {

using WeightsPtr = std::shared_ptr<const Checkpoint>;

/// What a stepped run starts from.
struct RunSetup {
    std::function<void(Execution&)> setInputs;  ///< Goes before `data`. Without either, inputs are random.

    // For a training plan.
    DataFiles data;
    TrainingChoices choices;
    WeightsPtr weights;      ///< Null for the model's own.
    std::int64_t batch = 0;  ///< Counted from 0, through all epochs.
    bool shuffles = false;

    // For a language model.
    std::vector<std::int32_t> tokens{1};  ///< The prompt, and what the runs have added to it.
    std::int32_t position = 0;            ///< Of the token that this run takes.
};

/// A checked execution with the batches that it trains on. One thread at a time may use it.
class SteppedRun {
public:
    /// Data that does not suit the plan is no error: the inputs then stay random.
    SteppedRun(const PlanPtr& plan, RunSetup setup);

    /// Finishes this run, and begins the next on the next batch or token. False if the context is full.
    bool goOn();
    [[nodiscard]] bool decodes() const { return tokens_.has_value(); }
    void reset();

    [[nodiscard]] const RunSetup& setup() const {
        return setup_;
    }  ///< With the batch and weights of this run.
    [[nodiscard]] std::int64_t batchesPerEpoch() const { return data_ ? data_->stepsPerEpoch() : 0; }
    [[nodiscard]] const std::string& whyNoData() const { return whyNoData_; }
    [[nodiscard]] float lastLoss() const { return lastLoss_; }

    Execution execution;

private:
    void feed();

    RunSetup setup_;
    std::optional<DataSet> data_;
    std::optional<TokenFeed> tokens_;
    std::string whyNoData_;
    float lastLoss_ = 0;
};

}  // namespace arenascope
