#pragma once

#include "tests/support/dense_models.h"

namespace arenascope::testing {

/// From [1, 10] to [1, 3]. When onert trains its last two layers, it overwrites a live tensor.
inline std::string gatedModelFile() {
    ModelBuilder builder;
    const TensorIndex input = builder.input({1, 10});
    const TensorIndex trunk = addDense(builder, input, 16);
    const TensorIndex gate = addDense(builder, trunk, 12);
    const TensorIndex gated =
        builder.apply(OpCode::MUL, {gate, addDense(builder, trunk, 12)}, {.present = true});
    const TensorIndex rest =
        builder.apply(OpCode::SUB, {gated, addDense(builder, input, 12)}, {.present = true});
    builder.output(addDense(builder, rest, 3));
    return builder.serialize();
}

}  // namespace arenascope::testing
