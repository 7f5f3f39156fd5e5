#pragma once

#include "core/formats/samples.h"
#include "core/model_file/building/model_builder.h"

namespace arenascope::testing {

/// A task that trains in a moment: which quadrant does a point lie in?
struct QuadrantTask {
    explicit QuadrantTask(std::int32_t count);

    ModelBuilder builder;  ///< FULLY_CONNECTED and SOFTMAX, from [1, 2] to [1, 4].
    TensorIndex weights;
    Samples points;   ///< float32 [count, 2].
    Samples classes;  ///< int64 [count].
    Samples oneHot;   ///< float32 [count, 4].
};

}  // namespace arenascope::testing
