#pragma once

#include "core/ir/array.h"
#include "core/ir/operator.h"

namespace arenascope {

/// Training data as a file holds it: dimension 0 counts the samples.
struct Samples {
    std::string name;  ///< The file's, for messages.
    Array array;
    std::string taken{};  ///< For the user: how many samples were read, and from which columns.
};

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

}  // namespace arenascope
