#pragma once

#include "core/model_file/building/model_builder.h"

namespace arenascope::testing {

/// One for each custom operator that runs, for each way of compressing weights, and for the integer LSTM.
std::vector<std::string> customModelKinds();

/// A model of one operator, whose sizes, types and options follow from the seed in the same way everywhere.
ModelBuilder customModel(const std::string& kind, unsigned seed);

/// Seeded values for one input of such a model.
std::vector<std::byte> customInput(const Tensor& tensor, unsigned seed);

/// Enough for each streaming operator to have filled its history.
constexpr unsigned customRuns = 6;

/// The bytes of all outputs after `customRuns` runs, where input N of run R is `customInput` of seed + 10 R +
/// N.
std::string customResults(const ModelPtr& model, unsigned seed);

}  // namespace arenascope::testing
