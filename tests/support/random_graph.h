#pragma once

#include "core/ir/model.h"

namespace arenascope::testing {

/// A seeded float network of about `operators` operators, with branches, views and elementwise operators. It
/// has one input and one output, every operator leads to the output, and every runtime but onert-micro can
/// train it. No branch is long, so that few tensors are alive at once however large it is.
ModelPtr randomGraph(std::uint32_t seed, int operators = 12, ModelFormat format = ModelFormat::Circle);

}  // namespace arenascope::testing
