#pragma once

#include "core/planning/schedule.h"

namespace arenascope {

// A schedule from a file is untrusted. These refuse, with an InputError, what would make the planners, the
// checker or a run go astray. Faults of memory are not theirs to judge: makePlan reports those as findings.

/// Every index names something, aliases and routines form no cycle, and events pair up.
void requireSoundStructure(const Schedule& schedule);

/// The steps are those of the model's operators, and each operand has room for its tensor.
void requireFitsModel(const Schedule& schedule);

/// Puts "buffer 3" before the error that `check(index, element)` throws.
template <typename I, typename T, typename Check>
void checkEach(const IndexedVector<I, T>& list, std::string_view noun, const Check& check) {
    for (const I index : list.indexes()) {
        within([&] { return fmt::format("{} {}", noun, index); }, [&] { check(index, list[index]); });
    }
}

}  // namespace arenascope
