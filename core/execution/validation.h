#pragma once

#include <optional>

#include "core/execution/data_set.h"
#include "core/execution/execution.h"

namespace arenascope {

/// How well a model does on samples that it is not trained on.
struct Validation {
    std::int64_t step = 0;     ///< How many training steps came before.
    std::int64_t samples = 0;  ///< Those of an incomplete batch at the end are left out.
    float loss = 0;            ///< The mean over the batches.
    /// The share of samples whose largest output is that of their class. Only if each target names one class.
    std::optional<float> accuracy;

    /// "validation loss 0.31, accuracy 92.5 %".
    [[nodiscard]] std::string text() const;
};

/// Judges the weights that `trained` has now. It runs in an execution of its own, so training goes on as
/// without it.
Validation validate(Execution& trained, const PlanPtr& plan, const DataSet& data);

}  // namespace arenascope
