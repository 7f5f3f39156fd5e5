#pragma once

#include "core/ir/model.h"
#include "core/ir/training_settings.h"

namespace arenascope {

constexpr const char* trainingEntryName = "CIRCLE_TRAINING";

/// The settings that a model's CIRCLE_TRAINING entry suggests. What it leaves at zero is absent here, or has
/// the usual default.
struct TrainingMetadata {
    Optimizer optimizer = Optimizer::Sgd;
    std::optional<float> learningRate;
    std::optional<float> beta1;
    std::optional<float> beta2;
    std::optional<float> epsilon;

    Loss loss = Loss::CrossEntropy;
    bool sparseTargets = false;  ///< Cross-entropy against class numbers.
    bool fromLogits = false;
    bool sumsOverBatch = false;  ///< The samples' losses are added, and not averaged.

    std::optional<std::int32_t> epochs;
    std::optional<std::int32_t> batch;
    TrainableOps trainableOps;
};

/// Nothing if the model has no such entry. A damaged one is an InputError that names the model.
std::optional<TrainingMetadata> readTrainingMetadata(const Model& model);

/// The entry with its trained operators at their new indexes, less those that are gone.
std::string withRenumberedOperators(ConstData entry,
                                    const IndexedVector<OperatorIndex, OperatorIndex>& newIndexes);

}  // namespace arenascope
