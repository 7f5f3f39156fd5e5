#include "app/views/timeline/gestures.h"

#include "app/document/wording.h"

namespace arenascope {
namespace {

/// The blocks in `addresses` that live while the buffer does, less its own aliases.
std::vector<const DrawnBlock*> neighboursIn(const TimelineScene& scene, BufferId buffer, Interval addresses) {
    const Schedule& schedule = scene.plan->schedule;
    auto found = scene.tracks[scene.trackOf(buffer)].blocks.find({scene.timeOf(buffer), addresses});
    std::erase_if(found, [&](const DrawnBlock* block) {
        return schedule.rootOf(block->buffer) == schedule.rootOf(buffer);
    });
    return found;
}

std::set<Bytes> restingOffsets(const TimelineScene& scene, BufferId buffer) {
    const Plan& plan = *scene.plan;
    const Buffer& moved = plan.schedule.buffers[buffer];
    std::set<Bytes> offsets{0_B, plan.offsets[buffer]};
    for (const DrawnBlock* block :
         neighboursIn(scene, buffer, {0, scene.tracks[scene.trackOf(buffer)].extent})) {
        const Bytes bottom = plan.offsets[block->buffer];
        offsets.insert(alignUp(bottom + plan.schedule.buffers[block->buffer].size, moved.alignment));
        if (bottom >= moved.size) {
            offsets.insert((bottom - moved.size) / moved.alignment.value * moved.alignment.value);
        }
    }
    return offsets;
}

}  // namespace

Bytes snappedOffset(const TimelineScene& scene, BufferId buffer, Bytes wanted, Bytes reach) {
    const auto distance = [wanted](Bytes offset) { return std::abs((offset - wanted).value); };
    const Bytes nearest = std::ranges::min(restingOffsets(scene, buffer), {}, distance);
    const Bytes alignment = scene.plan->schedule.buffers[buffer].alignment;
    return distance(nearest) <= reach.value ? nearest
                                            : alignUp(std::max(wanted - alignment / 2, 0_B), alignment);
}

Bytes nextRestingOffset(const TimelineScene& scene, BufferId buffer, bool upwards) {
    const std::set<Bytes> offsets = restingOffsets(scene, buffer);
    const auto own = offsets.find(scene.plan->offsets[buffer]);
    if (upwards) {
        return std::next(own) == offsets.end() ? *own : *std::next(own);
    }
    return own == offsets.begin() ? *own : *std::prev(own);
}

std::vector<Mark> moveMarks(const TimelineScene& scene, BufferId buffer, Bytes offset) {
    const Region region = scene.regionAt(buffer, offset);
    std::vector<Mark> marks;
    for (const DrawnBlock* block : neighboursIn(scene, buffer, region.address)) {
        marks.push_back({Mark::Collision, region.shared(block->region), {}, scene.trackOf(buffer)});
    }
    const QString outcome =
        marks.empty() ? "free" : "runs into " + qText(counted(std::ssize(marks), "buffer"));
    marks.push_back({marks.empty() ? Mark::Proposal : Mark::Rejected, region,
                     addressText(offset) + ", " + outcome, scene.trackOf(buffer)});
    return marks;
}

Mark measureMark(const TimelineScene& scene, TrackIndex track, const PlotScale& scale, QPointF from,
                 QPointF to) {
    const QRectF box = QRectF(from, to).normalized();
    Region region = Region{{std::floor(scale.timeAt(box.left())), std::floor(scale.timeAt(box.right())) + 1},
                           {scale.addressAt(box.bottom()), scale.addressAt(box.top())}}
                        .shared({scene.time, scale.viewport().address});
    QString label = qText(counted(std::llround(region.time.length()), "step"));
    if (scene.tracks.has(track) && scene.tracks[track].arena.valid()) {
        label += " × " + sizeText(std::max(Bytes(std::llround(region.address.length())), 0_B));
    }
    return {Mark::Proposal, region, label, track};
}

}  // namespace arenascope
