#include "core/planning/analysis/comparison.h"

#include <algorithm>

#include "core/planning/analysis/explain.h"
#include "core/planning/options/runtime_traits.h"

namespace arenascope {
namespace {

/// Empty for a buffer that this way of pairing cannot name.
using PairingKey = std::string (*)(const Buffer&);

constexpr std::array<PairingKey, 4> pairingKeys{
    [](const Buffer& each) { return fmt::format("{} {} {}", nameOf(each.role), each.key, each.name); },
    [](const Buffer& each) {
        return each.name.empty() ? "" : fmt::format("{} {}", nameOf(each.role), each.name);
    },
    [](const Buffer& each) { return fmt::format("{} {}", each.key, each.name); },
    [](const Buffer& each) { return fmt::format("{} {}", nameOf(each.role), each.key); },
};

/// Pairs the buffers that are still single. Those with equal keys pair up in their order.
void pairBuffers(Comparison& comparison, PairingKey keyOf) {
    const auto& before = comparison.before->schedule.buffers;
    const auto& after = comparison.after->schedule.buffers;
    std::multimap<std::pair<GraphIndex, std::string>, BufferId> singles;
    for (const BufferId id : before.indexes()) {
        if (std::string key = comparison.partnerAfter[id].valid() ? "" : keyOf(before[id]); !key.empty()) {
            singles.emplace(std::pair(before[id].graph, std::move(key)), id);
        }
    }
    for (const BufferId id : after.indexes()) {
        if (comparison.partnerBefore[id].valid()) {
            continue;
        }
        const std::pair key(after[id].graph, keyOf(after[id]));
        if (const auto found = singles.lower_bound(key); found != singles.end() && found->first == key) {
            comparison.partnerBefore[id] = found->second;
            comparison.partnerAfter[found->second] = id;
            singles.erase(found);
        }
    }
}

using NamedSizes = std::vector<std::pair<std::string, Bytes>>;

NamedSizes partSizes(const Plan& plan) {
    NamedSizes sizes;
    for (const ArenaIndex arena : plan.arenas.indexes()) {
        sizes.emplace_back(plan.schedule.arenas[arena].name, plan.arenas[arena].bytes);
    }
    for (const OutsidePart& part : plan.outside) {
        sizes.emplace_back(part.name, part.bytes);
    }
    return sizes;
}

NamedSizes causeSizes(const Plan& plan) {
    NamedSizes sizes;
    Bytes idle = plan.totalBytes;
    for (const PeakShare& share : whatFills(plan, plan.peakStep)) {
        sizes.emplace_back(share.label, share.bytes);
        idle -= share.bytes;
    }
    sizes.emplace_back("unused at the peak", idle);
    sizes.emplace_back(
        traitsOf(plan.schedule.options).hasOneBlock ? "the tail and start-up room" : "outside the arenas",
        plan.requiredBytes - plan.totalBytes);
    return sizes;
}

std::vector<SizeChange> sizeChanges(const NamedSizes& before, const NamedSizes& after) {
    std::map<std::string, SizeChange> byName;
    for (const auto& [name, bytes] : before) {
        byName.emplace(name, SizeChange{name}).first->second.before += bytes;
    }
    for (const auto& [name, bytes] : after) {
        byName.emplace(name, SizeChange{name}).first->second.after += bytes;
    }
    std::vector<SizeChange> changes;
    for (const auto& [name, change] : byName) {
        if (change.before != 0_B || change.after != 0_B) {
            changes.push_back(change);
        }
    }
    std::ranges::stable_sort(changes, std::greater{}, &SizeChange::growth);
    return changes;
}

IndexedVector<BufferId, Bytes> bytesAtPeak(const Plan& plan) {
    IndexedVector<BufferId, Bytes> held(plan.schedule.buffers.size());
    for (const PeakShare& share : whatFills(plan, plan.peakStep)) {
        for (const BufferId id : share.buffers) {
            held[id] = plan.schedule.buffers[id].size;
        }
    }
    return held;
}

std::string contentOf(const Plan& plan, BufferId id) {
    const Tensor* tensor = plan.schedule.tensorOf(id);
    return tensor != nullptr ? tensor->description() : roundedSize(plan.schedule.buffers[id].size);
}

std::string locationOf(const Plan& plan, BufferId id) {
    const ArenaIndex arena = plan.schedule.buffers[id].arena;
    return arena.valid() ? "at " + groupedDigits(plan.offsets[id].value) : "in no arena";
}

std::optional<BufferChange> changeOfPair(const Plan& before, BufferId old, const Plan& after, BufferId now) {
    const Buffer& was = before.schedule.buffers[old];
    const Buffer& is = after.schedule.buffers[now];
    const auto changed = [&](Change change, const std::string& present, const std::string& past) {
        return BufferChange{
            change, old, now, {is.key, was.size, is.size}, {}, fmt::format("{}, was {}", present, past)};
    };
    const auto lifetime = [](const Buffer& buffer) {
        return std::max(buffer.last.value - std::max(buffer.first.value, 0) + 1, 0);
    };
    if (is.size != was.size) {
        // Runtimes round the same tensor up differently.
        return contentOf(after, now) == contentOf(before, old)
                   ? changed(Change::Resized, counted(is.size.value, "byte"), groupedDigits(was.size.value))
                   : changed(Change::Resized, contentOf(after, now), contentOf(before, old));
    }
    if (lifetime(is) != lifetime(was)) {
        return changed(Change::Retimed, "lives " + counted(lifetime(is), "step"),
                       groupedDigits(lifetime(was)));
    }
    if (locationOf(after, now) != locationOf(before, old)) {
        return changed(Change::Moved, locationOf(after, now), locationOf(before, old));
    }
    return std::nullopt;
}

std::vector<BufferChange> bufferChanges(const Comparison& comparison) {
    const Plan& before = *comparison.before;
    const Plan& after = *comparison.after;
    std::vector<BufferChange> changes;
    for (const BufferId id : after.schedule.buffers.indexes()) {
        const Buffer& buffer = after.schedule.buffers[id];
        if (const BufferId old = comparison.partnerBefore[id]; !old.valid()) {
            changes.push_back(
                {Change::Added, {}, id, {buffer.key, 0_B, buffer.size}, {}, contentOf(after, id)});
        } else if (auto change = changeOfPair(before, old, after, id)) {
            changes.push_back(std::move(*change));
        }
    }
    for (const BufferId id : before.schedule.buffers.indexes()) {
        if (const Buffer& buffer = before.schedule.buffers[id]; !comparison.partnerAfter[id].valid()) {
            changes.push_back(
                {Change::Removed, id, {}, {buffer.key, buffer.size, 0_B}, {}, contentOf(before, id)});
        }
    }
    const auto heldBefore = bytesAtPeak(before);
    const auto heldAfter = bytesAtPeak(after);
    for (BufferChange& each : changes) {
        each.peakGrowth = (each.after.valid() ? heldAfter[each.after] : 0_B) -
                          (each.before.valid() ? heldBefore[each.before] : 0_B);
    }
    std::ranges::stable_sort(changes, {}, [](const BufferChange& each) {
        return std::tuple(each.change == Change::Moved, -std::abs(each.peakGrowth.value),
                          -std::abs(each.size.growth().value), each.change);
    });
    return changes;
}

}  // namespace

StepIndex matchingStep(const Schedule& schedule, StepIndex step, const Schedule& other) {
    if (!schedule.steps.has(step) || schedule.routines.empty()) {
        return other.steps.has(step) ? step : StepIndex();
    }
    // Two models number their operators differently, but keep the names of their results.
    const auto identity = [](const Schedule& owner, const Step& some) {
        const BufferId made = some.runsForward() ? some.bufferAt(Port::Output) : BufferId();
        const std::string_view name = made.valid() ? std::string_view(owner.buffers[made].name) : "";
        return std::tuple(some.phase, std::string_view(some.type), name,
                          name.empty() ? some.op : OperatorIndex());
    };
    const auto wanted = identity(schedule, schedule.steps[step]);
    StepIndex found;
    for (const StepIndex index : other.steps.indexes()) {
        if (identity(other, other.steps[index]) == wanted &&
            (!found.valid() || other.steps[index].op == schedule.steps[step].op)) {
            found = index;
        }
    }
    return found;
}

Comparison comparePlans(PlanPtr before, PlanPtr after) {
    Comparison comparison{.required = {"required", before->requiredBytes, after->requiredBytes},
                          .parts = sizeChanges(partSizes(*before), partSizes(*after)),
                          .causes = sizeChanges(causeSizes(*before), causeSizes(*after))};
    comparison.partnerAfter.resize(before->schedule.buffers.size());
    comparison.partnerBefore.resize(after->schedule.buffers.size());
    comparison.before = std::move(before);
    comparison.after = std::move(after);
    for (const PairingKey key : pairingKeys) {
        pairBuffers(comparison, key);
    }
    comparison.buffers = bufferChanges(comparison);
    return comparison;
}

}  // namespace arenascope
