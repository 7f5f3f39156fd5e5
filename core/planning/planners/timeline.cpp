#include "core/planning/planners/timeline.h"

#include <algorithm>
#include <limits>

namespace arenascope::planners {

Timeline::Timeline(const Problem& problem)
    : lives(problem.items.size(), Lifetime{0, std::numeric_limits<Moment>::max()}) {
    claims.reserve(problem.items.size());
    Moment now = 0;
    bool released = false;
    std::int64_t alive = 0;
    for (const auto& [kind, index] : problem.events) {
        if (kind == Event<ItemIndex>::Release) {
            lives[index].last = now;
            released = true;
            --alive;
        } else {
            now += released ? 1 : 0;
            released = false;
            lives[index].first = now;
            claims.push_back(index);
            conflicts += alive++;
        }
    }
    moments = now + 1;
    for (Lifetime& life : lives) {
        life.last = std::min(life.last, now);
    }
}

}  // namespace arenascope::planners
