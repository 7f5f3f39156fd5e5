#include "core/planning/checking/sharing.h"

#include "core/planning/checking/loop_values.h"
#include "core/planning/checking/safe_overlaps.h"
#include "core/planning/checking/views.h"

namespace arenascope {

namespace {

bool holdsIn(const Plan& plan, BufferId buffer, const Share& share) {
    return share.other.valid() && share.other != buffer &&
           (share.kind != Share::View || share.begin < share.end) &&
           share.holdsAt(plan.offsets[share.other] - plan.offsets[buffer]);
}

}  // namespace

void markShares(Schedule& schedule, const Lifetimes& lifetimes) {
    markSafeOverlaps(schedule, lifetimes);
    markViews(schedule);
    markLoopValues(schedule, lifetimes);
}

const Share* shareJoining(const Plan& plan, BufferId buffer, BufferId other) {
    const Schedule& schedule = plan.schedule;
    for (const Share& share : schedule.buffers[buffer].shares) {
        if (share.kind != Share::View && share.holdsAt(plan.offsets[other] - plan.offsets[buffer]) &&
            (schedule.rootOf(share.other) == schedule.rootOf(other) ||
             (share.kind == Share::LoopValue &&
              schedule.buffers[other].sharesWith(share.kind) == share.other))) {
            return &share;
        }
    }
    return nullptr;
}

bool shareLoopValue(const Plan& plan, BufferId one, BufferId other) {
    const Share* share = one.valid() && other.valid() ? shareJoining(plan, one, other) : nullptr;
    return share != nullptr && share->kind == Share::LoopValue;
}

std::vector<BufferId> liesOn(const Plan& plan, BufferId buffer, Share::Kind kind) {
    std::vector<BufferId> others;
    for (const Share& share : plan.schedule.buffers[buffer].shares) {
        if (share.kind == kind && holdsIn(plan, buffer, share)) {
            others.push_back(share.other);
        }
    }
    return others;
}

std::vector<ByteRange> changedRanges(const Plan& plan, BufferId buffer) {
    const Bytes offset = plan.offsets[buffer];
    const Buffer& made = plan.schedule.buffers[buffer];
    if (liesOn(plan, buffer, Share::View).empty()) {
        return {{offset, offset + made.size}};
    }
    std::vector<ByteRange> ranges;
    for (const Share& part : made.shares) {
        if (part.kind == Share::View && part.begin < part.end && !holdsIn(plan, buffer, part)) {
            ranges.push_back({offset + part.begin, offset + part.end});
        }
    }
    return ranges;
}

}  // namespace arenascope
