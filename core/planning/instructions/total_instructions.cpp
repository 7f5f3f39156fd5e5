#include "core/planning/instructions/total_instructions.h"

#include <limits>

namespace arenascope {

std::int64_t instructionsOf(const Schedule& schedule) {
    std::int64_t total = 0;
    for (const Step& step : schedule.steps) {
        // A saved plan may hold any numbers.
        if (step.instructions < 0 || step.instructions > std::numeric_limits<std::int64_t>::max() - total) {
            return 0;
        }
        total += step.instructions;
    }
    return total;
}

std::string instructionsText(std::int64_t instructions) {
    std::int64_t unit = 1;
    while (instructions / unit >= 1000) {
        unit *= 10;
    }
    return groupedDigits((instructions / unit + (instructions % unit > (unit - 1) / 2 ? 1 : 0)) * unit);
}

}  // namespace arenascope
