#include "core/planning/planners/timeline.h"

#include <algorithm>
#include <limits>

namespace arenascope::planners {

Timeline::Timeline(const Problem& problem)
    : lifetimes(problem.items.size(), Lifetime{0, std::numeric_limits<Moment>::max()}) {
    claims.reserve(problem.items.size());
    Moment now = 0;
    bool released = false;
    std::int64_t alive = 0;
    for (const auto& [kind, index] : problem.events) {
        if (kind == Event<ItemIndex>::Release) {
            lifetimes[index].last = now;
            released = true;
            --alive;
        } else {
            now += released ? 1 : 0;
            released = false;
            lifetimes[index].first = now;
            claims.push_back(index);
            conflicts += alive++;
        }
    }
    moments = now + 1;
    for (Lifetime& lifetime : lifetimes) {
        lifetime.last = std::min(lifetime.last, now);
    }
}

}  // namespace arenascope::planners
