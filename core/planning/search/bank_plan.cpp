#include "core/planning/search/bank_plan.h"

#include <algorithm>

#include "core/planning/budget/banks.h"
#include "core/planning/budget/demand.h"
#include "core/planning/budget/traffic.h"
#include "core/planning/checking/lifetimes.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/placement.h"
#include "core/planning/planners/bank_packing.h"

namespace arenascope {
namespace {

std::vector<Bytes> roomInBanks(const Schedule& schedule) {
    const BudgetOptions& budget = schedule.options.budget;
    std::vector<Bytes> room;
    for (const MemoryUse& bank : emptyBanks(budget)) {
        const Bytes model = bankOfModel(budget) == bank.name ? flashBytesOf(schedule) : 0_B;
        room.push_back(std::max(bank.headroom() - model, 0_B));
    }
    return room;
}

}  // namespace

PlanPtr spreadOverBanks(const PlanPtr& plan, const std::stop_token& stop) {
    const Schedule& whole = plan->schedule;
    const std::vector<Bank>& banks = whole.options.budget.banks;
    // A pinned offset means nothing in another bank.
    if (!traitsOf(whole.options).placesBuffersInBanks || banks.size() < 2 || whole.arenas.size() != 1 ||
        plan->totalBytes == 0_B ||
        std::ranges::any_of(whole.buffers, [](const Buffer& buffer) { return buffer.pinned.has_value(); })) {
        return plan;
    }
    const auto [problem, buffers] = problemOf(whole, ArenaIndex(0));
    const IndexedVector<BufferId, double> trafficOf = trafficOfBuffers(whole);
    IndexedVector<ItemIndex, double> traffic;
    for (const BufferId id : buffers) {
        traffic.add(trafficOf[id]);
    }
    const BankedPlacement placed =
        placeInBanks(plannerOf(whole.options), problem, traffic, roomInBanks(whole), stop);

    Schedule schedule = whole;
    schedule.arenas.clear();
    Offsets offsets;
    offsets.ofBuffers.resize(whole.buffers.size());
    const Arena& old = whole.arenas.front();
    std::vector<ArenaIndex> arenaOfBank(banks.size());
    for (std::size_t bank = 0; bank < banks.size(); ++bank) {
        if (std::ranges::count(placed.bankOf, bank) > 0) {
            arenaOfBank[bank] = schedule.arenas.add({.name = banks[bank].name,
                                                     .blockHeader = old.blockHeader,
                                                     .plansOverlaps = old.plansOverlaps});
        }
    }
    for (const ItemIndex item : buffers.indexes()) {
        schedule.buffers[buffers[item]].arena = arenaOfBank[placed.bankOf[item]];
        offsets.ofBuffers[buffers[item]] = placed.offsets[item];
    }
    const IndexedVector<BufferId, BufferId> roots = rootsOf(whole);
    for (const BufferId id : roots.indexes()) {
        schedule.buffers[id].arena = schedule.buffers[roots[id]].arena;
    }
    for (const Event<BufferId>& event : old.events) {
        schedule.arenas[schedule.buffers[event.id].arena].events.push_back(event);
    }
    return makePlan(std::move(schedule), std::move(offsets));
}

}  // namespace arenascope
