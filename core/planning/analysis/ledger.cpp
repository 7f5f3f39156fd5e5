#include "core/planning/analysis/ledger.h"

#include <algorithm>
#include <numeric>

#include "core/base/text.h"
#include "core/planning/checking/lifetimes.h"

namespace arenascope {

namespace {

/// Where each step stands in the order of planning.
IndexedVector<StepIndex, std::int32_t> planningPositions(const Schedule& schedule) {
    IndexedVector<StepIndex, std::int32_t> positions(schedule.steps.size());
    std::iota(positions.begin(), positions.end(), 0);
    for (const auto& [planned, run] : bothOrdersOf(schedule)) {
        positions[planned] = run.value;
    }
    return positions;
}

class LedgerWriter {
public:
    explicit LedgerWriter(const Plan& plan)
        : plan_(plan),
          schedule_(plan.schedule),
          roots_(rootsOf(schedule_)),
          lifetimes_(lifetimesOfRoots(schedule_, roots_)),
          positions_(planningPositions(schedule_)) {}

    std::vector<LedgerEntry> write() && {
        for (const Arena& arena : schedule_.arenas) {
            addEvents(arena);
            for (const auto& [step, buffer] : arena.counting.uses) {
                entries_.push_back({LedgerEntry::Use, stepThatEndsTurn(step, buffer), buffer});
            }
        }
        for (const BufferId id : schedule_.buffers.indexes()) {
            addUsesAndReuse(id);
        }
        std::ranges::stable_sort(entries_, {}, [this](const LedgerEntry& entry) {
            return std::pair(entry.step.valid() ? positions_[entry.step] : -1, entry.kind);
        });
        countDown();
        return std::move(entries_);
    }

private:
    [[nodiscard]] StepIndex inRun(StepIndex step) const {
        return std::min(step, schedule_.steps.nextIndex() - 1);
    }

    /// An operator's backward, the adding up of its gradients and its update are one turn of the runtime's.
    [[nodiscard]] StepIndex stepThatEndsTurn(StepIndex step, BufferId buffer) const {
        const StepIndex last = inRun(schedule_.buffers[buffer].last);
        const bool isSameTurn = step.valid() && last > step &&
                                schedule_.steps[step].phase == Phase::Backward &&
                                schedule_.steps[last].op == schedule_.steps[step].op;
        return isSameTurn ? last : step;
    }

    void addEvents(const Arena& arena) {
        const bool isCounted = arena.counting.causes.size() == arena.events.size();
        for (std::size_t at = 0; at < arena.events.size(); ++at) {
            const auto [kind, id] = arena.events[at];
            if (kind == Event<BufferId>::Claim) {
                entries_.push_back({LedgerEntry::Claim,
                                    isCounted ? arena.counting.causes[at] : inRun(lifetimes_[id].first), id});
            } else if (isCounted) {
                const StepIndex cause = arena.counting.causes[at];
                entries_.push_back(
                    {LedgerEntry::Release,
                     cause.valid() ? stepThatEndsTurn(cause, id) : schedule_.steps.nextIndex() - 1, id});
            } else {
                entries_.push_back({LedgerEntry::Release, inRun(lifetimes_[id].last), id});
            }
        }
    }

    void addUsesAndReuse(BufferId id) {
        const Buffer& buffer = schedule_.buffers[id];
        if (!buffer.arena.valid()) {
            return;
        }
        if (roots_[id] != id) {
            entries_.push_back({LedgerEntry::Reuse, inRun(buffer.first), id});
        }
        if (!schedule_.arenas[buffer.arena].counting.planner.empty() ||
            buffer.storage != Storage::Transient) {
            return;
        }
        for (const StepIndex step : plan_.uses[id]) {
            if (std::ranges::any_of(schedule_.steps[step].operands, [id](const Operand& operand) {
                    return operand.buffer == id && operand.reads();
                })) {
                entries_.push_back({LedgerEntry::Use, step, id});
            }
        }
    }

    /// The use that brings a count to 0 and the release that it causes are one entry.
    void countDown() {
        IndexedVector<BufferId, std::int32_t> left(schedule_.buffers.size());
        for (const LedgerEntry& entry : entries_) {
            left[entry.buffer] += entry.kind == LedgerEntry::Use ? 1 : 0;
        }
        IndexedVector<BufferId, LedgerEntry*> lastUses(schedule_.buffers.size());
        for (LedgerEntry& entry : entries_) {
            entry.usesBefore = left[entry.buffer];
            left[entry.buffer] -= entry.kind == LedgerEntry::Use ? 1 : 0;
            entry.usesAfter = left[entry.buffer];
            LedgerEntry*& lastUse = lastUses[entry.buffer];
            if (entry.kind == LedgerEntry::Use) {
                lastUse = &entry;
            } else if (entry.kind == LedgerEntry::Release && lastUse != nullptr &&
                       lastUse->step == entry.step) {
                entry.usesBefore = lastUse->usesBefore;
                lastUse->buffer = {};
            }
        }
        std::erase_if(entries_, [](const LedgerEntry& entry) { return !entry.buffer.valid(); });
    }

    const Plan& plan_;
    const Schedule& schedule_;
    IndexedVector<BufferId, BufferId> roots_;
    IndexedVector<BufferId, Lifetime> lifetimes_;
    IndexedVector<StepIndex, std::int32_t> positions_;
    std::vector<LedgerEntry> entries_;
};

/// The list that names the buffer's tensor in the entry's step; empty if none does.
std::string listOf(const Schedule& schedule, const LedgerEntry& entry) {
    const Buffer& buffer = schedule.buffers[entry.buffer];
    const Step& step = schedule.steps[entry.step];
    const auto lists = schedule.lists.find(step.phase);
    if (lists == schedule.lists.end() || !step.op.valid() || step.graph != schedule.entry ||
        !schedule.lists.contains(Phase::Forward)) {
        return {};
    }
    const auto operators = std::ssize(schedule.lists.at(Phase::Forward).alloc);
    const auto slot = static_cast<std::size_t>(step.phase == Phase::Forward ? step.op.value
                                                                            : operators - 1 - step.op.value);
    const auto& slots = entry.kind == LedgerEntry::Claim ? lists->second.alloc : lists->second.free;
    return slot < slots.size() && std::ranges::count(slots[slot], buffer.tensor) > 0
               ? fmt::format("{} {} list {}", nameOf(step.phase),
                             entry.kind == LedgerEntry::Claim ? "allocation" : "deallocation", slot)
               : "";
}

std::string causeOfRelease(const Plan& plan, const LedgerEntry& entry) {
    if (entry.usesAfter > 0) {
        return fmt::format("too early, with {} to come", counted(entry.usesAfter, "use"));
    }
    if (plan.schedule.buffers[entry.buffer].role == Role::Scratch) {
        return "its kernel is done";
    }
    if (entry.step + 1 == plan.schedule.steps.nextIndex()) {
        return "the run ends";
    }
    return plan.uses[entry.buffer].size() > 1 ? "nothing needs its bytes any more" : "nothing reads it";
}

}  // namespace

std::vector<LedgerEntry> ledgerOf(const Plan& plan) {
    return LedgerWriter(plan).write();
}

std::string causeOf(const Plan& plan, const LedgerEntry& entry) {
    const Buffer& buffer = plan.schedule.buffers[entry.buffer];
    if (entry.kind == LedgerEntry::Reuse) {
        return "in place of " + plan.labels().ofBuffer(buffer.aliasOf());
    }
    if (entry.usesBefore != entry.usesAfter) {
        return fmt::format("uses {} → {}", entry.usesBefore, entry.usesAfter);
    }
    if (entry.kind == LedgerEntry::Release) {
        return causeOfRelease(plan, entry);
    }
    if (buffer.storage == Storage::Carried) {
        return "kept between runs";
    }
    const std::string uses = entry.usesAfter > 0 ? ", " + counted(entry.usesAfter, "use") : "";
    return (buffer.role == Role::Bookkeeping ? "a record"
            : entry.step.valid()             ? "defined"
                                             : "no step defines it") +
           uses;
}

std::string authorOf(const Plan& plan, const LedgerEntry& entry) {
    const Schedule& schedule = plan.schedule;
    const Buffer& buffer = schedule.buffers[entry.buffer];
    if (schedule.lists.empty()) {
        return buffer.arena.valid() ? schedule.arenas[buffer.arena].counting.planner : "";
    }
    if (entry.kind == LedgerEntry::Use || entry.kind == LedgerEntry::Reuse) {
        return entry.kind == LedgerEntry::Use ? "" : "an in-place operator";
    }
    const std::string list = entry.step.valid() ? listOf(schedule, entry) : "";
    return !list.empty()                  ? list
           : buffer.role == Role::Scratch ? "the kernel"
                                          : "the runtime, outside its lists";
}

std::vector<PlannedAndRun> bothOrdersOf(const Schedule& schedule) {
    std::vector<StepIndex> running = schedule.planningOrder;
    std::ranges::sort(running);
    std::vector<PlannedAndRun> both(running.size());
    std::ranges::transform(schedule.planningOrder, running, both.begin(),
                           [](StepIndex planned, StepIndex run) {
                               return PlannedAndRun{planned, run};
                           });
    return both;
}

}  // namespace arenascope
