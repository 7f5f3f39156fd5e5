#pragma once

#include "core/ir/model.h"

namespace arenascope {

/// A float input that is only quantised, or a float output that is only a dequantised result.
struct FloatEnd {
    OperatorIndex conversion;
    TensorIndex end;
    TensorIndex inner;
};

std::vector<FloatEnd> floatEndsOf(const Graph& graph);

}  // namespace arenascope
