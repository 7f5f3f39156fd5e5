#pragma once

#include <cstdint>
#include <string>

namespace arenascope::testing {

/// A CIRCLE_TRAINING entry that asks for Adam at a rate of 0.25, mean squared error and a batch of 32.
/// A negative operator lists none.
std::string adamTrainingEntry(std::int32_t trainedOperator, std::int32_t epochs = 0, float beta1 = 0);

}  // namespace arenascope::testing
