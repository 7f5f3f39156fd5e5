#include "core/planning/plan.h"

#include <algorithm>
#include <numeric>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/planning/budget/demand.h"
#include "core/planning/budget/npu_need.h"
#include "core/planning/checking/cautions.h"
#include "core/planning/checking/checker.h"
#include "core/planning/checking/covered_bytes.h"
#include "core/planning/checking/kernel_overlaps.h"
#include "core/planning/checking/overwritten_inputs.h"
#include "core/planning/checking/sharing.h"

namespace arenascope {
namespace {

using BytesByStep = IndexedVector<StepIndex, Bytes>;

/// Below this no sum can overflow, even with the 16 copies that a saved mirror may have.
constexpr Bytes largestPlan{std::int64_t{1} << 58};

/// Up to this many collisions, every pair is found.
constexpr std::size_t collisionsInFull = 100 * detailedFindings;

StepIndex fullestStep(const BytesByStep& live) {
    return StepIndex(std::ranges::max_element(live) - live.begin());
}

void requireSoundBuffers(const Schedule& schedule) {
    Bytes total;
    for (const Buffer& buffer : schedule.buffers) {
        require(buffer.size >= 0_B && buffer.size <= largestPlan - total,
                "buffer {}: its size {} is out of range, or the sizes add up to more than {} bytes",
                buffer.key, buffer.size, largestPlan);
        total += buffer.size;
        if (buffer.arena.valid()) {
            require(buffer.first <= buffer.last,
                    "buffer {}: its lifetime ends in step {}, before it starts in step {}", buffer.key,
                    buffer.last, buffer.first);
            total += buffer.alignment + schedule.arenas[buffer.arena].blockHeader;
        }
    }
}

void takeOffsets(Plan& plan, const Lifetimes& lifetimes, IndexedVector<BufferId, Bytes> given) {
    const auto& buffers = plan.schedule.buffers;
    const Bytes highest = largestPlan / std::max<std::int64_t>(std::ssize(plan.schedule.arenas), 1);
    given.resize(buffers.size());
    plan.offsets.reserve(buffers.size());
    for (const BufferId root : lifetimes.roots) {
        const Bytes offset = buffers[root].arena.valid() ? given[root] : 0_B;
        require(offset >= 0_B && offset <= highest, "buffer {}: its offset {} is out of range",
                buffers[root].key, offset);
        plan.offsets.add(offset);
    }
}

void measureArenas(Plan& plan, const Lifetimes& lifetimes) {
    const Schedule& schedule = plan.schedule;
    const StepIndex past(std::max<std::size_t>(schedule.steps.size(), 1));
    require(std::ssize(schedule.arenas) * past.value <= limits::arenaSteps,
            "{} arenas over {} steps are past the limit of {} arenas times steps", schedule.arenas.size(),
            past, groupedDigits(limits::arenaSteps));
    plan.arenas.assign(schedule.arenas.size(), {.live = BytesByStep(past.value)});
    for (const BufferId id : schedule.buffers.indexes()) {
        const Buffer& buffer = schedule.buffers[id];
        if (!buffer.arena.valid()) {
            continue;
        }
        ArenaUsage& usage = plan.arenas[buffer.arena];
        usage.bytes = std::max(usage.bytes, plan.offsets[id] + buffer.size);
        const Lifetime lifetime = lifetimes.ofRoots[id];
        if (lifetimes.roots[id] == id && lifetime.last.valid() && lifetime.first < past) {
            usage.live[std::max(lifetime.first, StepIndex(0))] += buffer.size;
            if (lifetime.last + 1 < past) {
                usage.live[lifetime.last + 1] -= buffer.size;
            }
        }
    }
    for (const ArenaIndex arena : schedule.arenas.indexes()) {
        ArenaUsage& usage = plan.arenas[arena];
        std::partial_sum(usage.live.begin(), usage.live.end(), usage.live.begin());
        if (const auto& mirror = schedule.arenas[arena].mirror) {
            usage.bytes = std::max(usage.bytes, plan.arenas[mirror->source].bytes * mirror->copies);
        }
        const auto isKept = [&](const auto& block) { return plan.offsets[block.buffer] == block.offset; };
        if (const auto& malloc = schedule.arenas[arena].mallocResult;
            malloc && std::ranges::all_of(malloc->blocks, isKept)) {
            usage.bytes = std::max(usage.bytes, malloc->heapSize);
        }
    }
}

/// Where an arena has overlaps, its live bytes leave out the bytes that are really shared. Its lower bound
/// leaves out all that could be shared.
void boundArena(Plan& plan, ArenaIndex arena, const std::vector<BufferId>& mayOverlap) {
    ArenaUsage& usage = plan.arenas[arena];
    const auto& buffers = plan.schedule.buffers;
    BytesByStep least = usage.live;
    if (std::ranges::any_of(mayOverlap, [&](BufferId id) { return plan.overlaps[id].valid(); })) {
        for (const BufferId id : mayOverlap) {
            const Buffer& output = buffers[id];
            const auto sharedAt = [&](BufferId input, Bytes distance) {
                return std::clamp(output.size - distance, 0_B, buffers[input].size);
            };
            Bytes most;
            for (const Share& share : output.shares) {
                most = std::max(most,
                                share.kind == Share::Overlap ? sharedAt(share.other, share.distance) : 0_B);
            }
            least[output.first] -= most;
            if (const BufferId input = plan.overlaps[id]; input.valid()) {
                usage.live[output.first] -= sharedAt(input, plan.offsets[input] - plan.offsets[id]);
            }
        }
    }
    if (const auto covered = coveredBytes(plan, arena)) {
        for (const StepIndex step : covered->indexes()) {
            least[step] = std::max(least[step] + (*covered)[step] - usage.live[step], 0_B);
            usage.live[step] = (*covered)[step];
        }
    }
    usage.lowerBound = least[fullestStep(least)];
    usage.peakStep = fullestStep(usage.live);
}

void boundArenas(Plan& plan) {
    IndexedVector<ArenaIndex, std::vector<BufferId>> mayOverlap(plan.arenas.size());
    for (const BufferId id : plan.schedule.buffers.indexes()) {
        const Buffer& buffer = plan.schedule.buffers[id];
        if (buffer.arena.valid() && buffer.sharesWith(Share::Overlap).valid() &&
            plan.schedule.steps.has(buffer.first)) {
            mayOverlap[buffer.arena].push_back(id);
        }
    }
    for (const ArenaIndex arena : plan.arenas.indexes()) {
        boundArena(plan, arena, mayOverlap[arena]);
    }
}

/// What a part adds to `earlier`, the sum of the arenas and of the parts before it.
Bytes addedBy(const OutsidePart& part, Bytes arenas, Bytes earlier) {
    if (part.roundsTotalTo > 0_B) {
        return alignUp(earlier, part.roundsTotalTo) - earlier;
    }
    return part.borrowsArenas ? std::max(part.bytes - arenas, 0_B) : part.bytes;
}

void addUp(Plan& plan) {
    plan.live.resize(std::max<std::size_t>(plan.schedule.steps.size(), 1));
    for (const ArenaUsage& usage : plan.arenas) {
        plan.totalBytes += usage.bytes;
        plan.lowerBound += usage.lowerBound;
        std::ranges::transform(plan.live, usage.live, plan.live.begin(), std::plus{});
    }
    plan.peakStep = fullestStep(plan.live);
    plan.requiredBytes = plan.totalBytes;
    plan.estimated =
        plan.schedule.options.whatIf.any() || !std::ranges::all_of(plan.schedule.arenas, &Arena::exact);
    plan.outside = plan.schedule.outside;
    for (OutsidePart& part : plan.outside) {
        part.bytes = addedBy(part, plan.totalBytes, plan.requiredBytes);
        plan.requiredBytes += part.bytes;
        plan.estimated = plan.estimated || !part.exact;
    }
    plan.hasUnknownSizes =
        std::ranges::count(plan.schedule.buffers, Storage::Dynamic, &Buffer::storage) > 0 ||
        std::ranges::any_of(plan.schedule.findings, [](const Finding& finding) {
            return finding.kind == FindingKind::CustomOperator || finding.kind == FindingKind::OpenShape ||
                   finding.kind == FindingKind::UnknownSize;
        });
}

/// Only the model tells on which kernels the overlaps go wrong. So the finding is saved with the schedule,
/// and a plan without its model keeps it for as long as it has overlaps.
void renewOverlapFinding(Plan& plan) {
    const auto isAboutOverlaps = [](const Finding& finding) { return finding.kind == FindingKind::Overlap; };
    if (!plan.schedule.model && std::ranges::any_of(plan.overlaps, &BufferId::valid) &&
        std::ranges::any_of(plan.findings, isAboutOverlaps)) {
        return;
    }
    const std::optional<Finding> renewed = overlapFinding(plan);
    for (std::vector<Finding>* findings : {&plan.schedule.findings, &plan.findings}) {
        std::erase_if(*findings, isAboutOverlaps);
        if (renewed) {
            findings->push_back(*renewed);
        }
    }
}

}  // namespace

Bytes requiredBytesWith(Bytes arenas, const std::vector<OutsidePart>& outside) {
    Bytes required = arenas;
    for (const OutsidePart& part : outside) {
        required += addedBy(part, arenas, required);
    }
    return required;
}

const LabelTable& Plan::labels() const {
    std::call_once(lazyLabels->made, [this] { lazyLabels->table.emplace(schedule); });
    return lazyLabels->table.value();
}

bool Plan::hasErrors() const {
    return std::ranges::count(findings, Level::Error, &Finding::level) > 0;
}

PlanPtr makePlan(Schedule schedule, Offsets offsets) {
    return makePlanWith(std::move(schedule),
                        [&](const Schedule& /*schedule*/) { return std::move(offsets); });
}

PlanPtr makePlanWith(Schedule schedule, const Placer& placer) {
    requireSoundBuffers(schedule);
    const Lifetimes lifetimes(schedule);
    markShares(schedule, lifetimes);
    Offsets offsets = placer(schedule);
    auto plan = std::make_shared<Plan>(Plan{.schedule = std::move(schedule)});
    takeOffsets(*plan, lifetimes, std::move(offsets.ofBuffers));
    plan->uses = usesOfBuffers(plan->schedule);
    const std::vector<Collision> collisions = findCollisions(*plan, lifetimes, collisionsInFull);
    measureArenas(*plan, lifetimes);
    boundArenas(*plan);
    addUp(*plan);
    offsets.provedBounds.resize(plan->arenas.size());
    for (const ArenaIndex arena : plan->arenas.indexes()) {
        ArenaUsage& usage = plan->arenas[arena];
        usage.optimal =
            collisions.empty() && usage.bytes <= std::max(usage.lowerBound, offsets.provedBounds[arena]);
    }
    for (const auto& found : {findFaults(*plan, lifetimes, collisions), plan->schedule.findings,
                              findCautions(*plan, lifetimes)}) {
        plan->findings.insert(plan->findings.end(), found.begin(), found.end());
    }
    std::erase_if(plan->findings, [&](const Finding& finding) {
        return !holdsUnder(finding, plan->schedule.options.runtime.planner) ||
               (finding.kind == FindingKind::InputOverwritten && buffersOverInputs(*plan).empty());
    });
    renewOverlapFinding(*plan);
    renewVerdict(*plan);
    return plan;
}

void renewVerdict(Plan& plan) {
    renewNpuFinding(plan);
    std::ranges::stable_sort(plan.findings, {}, &Finding::level);
    plan.verdict = judge(demandOf(plan), judgedBudget(plan.schedule.options));
}

}  // namespace arenascope
