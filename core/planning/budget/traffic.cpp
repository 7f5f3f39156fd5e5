#include "core/planning/budget/traffic.h"

#include <algorithm>
#include <numeric>

#include "core/planning/checking/lifetimes.h"

namespace arenascope {

IndexedVector<BufferId, double> trafficOfBuffers(const Schedule& schedule) {
    const IndexedVector<BufferId, BufferId> roots = rootsOf(schedule);
    IndexedVector<BufferId, double> traffic(roots.size());
    const auto touch = [&](BufferId id, int times) {
        traffic[roots[id]] += times * static_cast<double>(schedule.buffers[id].size.value);
    };
    for (const Step& step : schedule.steps) {
        for (const Operand& operand : step.operands) {
            touch(operand.buffer, operand.access == Access::Modify ? 2 : 1);
        }
    }
    if (schedule.routines.empty()) {
        for (const BufferId id : roots.indexes()) {
            touch(id, 2);
        }
    }
    return traffic;
}

IndexedVector<ArenaIndex, double> trafficShares(const Schedule& schedule) {
    const IndexedVector<BufferId, double> traffic = trafficOfBuffers(schedule);
    IndexedVector<ArenaIndex, double> shares(schedule.arenas.size());
    for (const BufferId id : traffic.indexes()) {
        if (const ArenaIndex arena = schedule.buffers[id].arena; arena.valid()) {
            shares[arena] += traffic[id];
        }
    }
    const double total = std::max(std::reduce(shares.begin(), shares.end()), 1.0);
    for (double& share : shares) {
        share /= total;
    }
    return shares;
}

}  // namespace arenascope
