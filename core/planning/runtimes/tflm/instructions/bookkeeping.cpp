#include "core/planning/runtimes/tflm/instructions/copies.h"
#include "core/planning/runtimes/tflm/instructions/families.h"

namespace arenascope::tflm {

bool tallyBookkeeping(Tally& tally, const Preparation& kernel) {
    using enum OpCode;
    const bool isCounter = hasType(kernel.in(), ElementType::Int32) && elementsOf(kernel.out()) == 1;
    switch (kernel.code()) {
        case WHILE:  // Its rounds come on top.
        case CALL_ONCE:
        case VAR_HANDLE: tally.add(1, {72, 76}); return true;
        case READ_VARIABLE:
        case ASSIGN_VARIABLE:
            tally.add(1, {212, 209});
            tallyMemcpy(tally, 1, bytesOf(kernel.code() == READ_VARIABLE ? kernel.out() : kernel.in(1)));
            return true;
        case ADD:
        case LESS: tally.add(isCounter ? 1 : 0, {326, 338}); return isCounter;
        default: return false;
    }
}

}  // namespace arenascope::tflm
