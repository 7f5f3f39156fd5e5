#include "core/ir/operators/recurrent_layout.h"

#include "core/base/error.h"

namespace arenascope {

SequenceLayout::SequenceLayout(const Tensor& input, bool timeMajor) : timeMajor(timeMajor) {
    if (input.rank() != 2 && input.rank() != 3) {
        fail("the input must have 2 or 3 dimensions, but is {}", input.description());
    }
    features = input.shape.back();
    if (input.rank() == 2) {
        batches = input.shape[0];
    } else {
        steps = input.shape[timeMajor ? 0 : 1];
        batches = input.shape[timeMajor ? 1 : 0];
    }
}

}  // namespace arenascope
