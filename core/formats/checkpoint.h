#pragma once

#include "core/planning/schedule.h"

namespace arenascope {

/// What training has changed so far.
struct Checkpoint {
    struct Weights {
        TensorIndex tensor;
        std::vector<float> values;
        std::vector<float> firstMoment;  ///< Empty for SGD; only the trained rows for a half-trained weight.
        std::vector<float> secondMoment;
        bool operator==(const Weights&) const = default;
    };

    std::vector<Weights> weights;  ///< By rising tensor index.
    std::int64_t steps = 0;
    std::int64_t epochs = 0;  ///< onert's layout does not keep it.
    bool operator==(const Checkpoint&) const = default;
};

/// The file of a training schedule's runtime: onert's layout for onert, and onert-micro's for the others.
/// Constants that the layout stores and the checkpoint lacks come from the model.
std::string checkpointBytes(const Schedule& schedule, const Checkpoint& checkpoint);

/// Reads either layout, and gives one entry for each weight that the schedule updates, with the sizes that
/// Execution::trainables() has. Moments that the file lacks are zero. Errors do not name the file.
Checkpoint parseCheckpoint(const Schedule& schedule, ConstData file);

}  // namespace arenascope
