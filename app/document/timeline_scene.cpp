#include "app/document/timeline_scene.h"

#include "app/document/wording.h"
#include "core/ir/tile_names.h"
#include "core/planning/budget/verdict.h"

namespace arenascope {
namespace {

std::vector<PhaseRun> phaseRunsOf(const Schedule& schedule) {
    std::vector<PhaseRun> runs;
    const Step* previous = nullptr;
    for (const StepIndex index : schedule.steps.indexes()) {
        const Step& step = schedule.steps[index];
        const bool joinsBackward = step.phase == Phase::Update || step.phase == Phase::Accumulate;
        const bool afterBackward = !runs.empty() && runs.back().phase == Phase::Backward;
        const Phase phase = joinsBackward && afterBackward ? Phase::Backward : step.phase;
        if (previous == nullptr || runs.back().phase != phase || previous->graph != step.graph) {
            const bool called = step.graph != schedule.entry;
            runs.push_back({.time = {static_cast<double>(index.value), 0},
                            .phase = phase,
                            .label = called ? graphText(schedule, step.graph) : qText(nameOf(phase))});
        }
        if (phase == Phase::Backward && step.phase == Phase::Update) {
            runs.back().label = "backward and update";
        }
        runs.back().time.end = index.value + 1;
        previous = &step;
    }
    return runs;
}

}  // namespace

TimelineScene::TimelineScene(PlanPtr shown) : plan(std::move(shown)), phases(phaseRunsOf(plan->schedule)) {
    if (const auto& verdict = plan->verdict; verdict && verdict->ram &&
                                             verdict->headroom < plan->totalBytes / 2 &&
                                             plan->totalBytes + verdict->headroom > 0_B) {
        arenaBudget = plan->totalBytes + verdict->headroom;
    }
    time = {0, std::max(static_cast<double>(plan->schedule.steps.size()), 1.0)};
    orders = bothOrdersOf(plan->schedule);
    ledger = std::make_shared<const std::vector<LedgerEntry>>(ledgerOf(*plan));
    assignDynamicRows();
    addTracks();
    numberTiledLayers();

    IndexedVector<TrackIndex, std::vector<DrawnBlock>> drawn(tracks.size());
    for (const BufferId id : plan->schedule.buffers.indexes()) {
        if (const auto region = regionOf(id)) {
            roles.insert(drawn[trackOf(id)].emplace_back(blockOf(id, *region)).role);
        }
        if (plan->overlaps.has(id) && plan->overlaps[id].valid()) {
            grownInto[plan->overlaps[id]] = id;
        }
    }
    for (const TrackIndex track : tracks.indexes()) {
        if (!drawn[track].empty()) {
            tracks[track].role = std::ranges::max(drawn[track], {}, [](const DrawnBlock& block) {
                                     return block.region.address.length();
                                 }).role;
            tracks[track].blocks = BlockTree(std::move(drawn[track]));
        }
    }
    findCollisions();
    static_cast<void>(plan->labels());  // Made here, off the UI thread.
}

// These buffers have no offsets, so each gets a row that is free for as long as it lives.
void TimelineScene::assignDynamicRows() {
    const auto& buffers = plan->schedule.buffers;
    std::multimap<StepIndex, BufferId> byFirstStep;
    for (const BufferId id : buffers.indexes()) {
        if (buffers[id].storage == Storage::Dynamic) {
            byFirstStep.emplace(buffers[id].first, id);
        }
    }
    std::multimap<StepIndex, std::int32_t> rowsByLastStep;
    for (const auto& [first, id] : byFirstStep) {
        const bool reuses = !rowsByLastStep.empty() && rowsByLastStep.begin()->first < first;
        dynamicRows_[id] =
            reuses ? rowsByLastStep.extract(rowsByLastStep.begin()).mapped() : dynamicRowCount_++;
        rowsByLastStep.emplace(buffers[id].last, dynamicRows_[id]);
    }
}

void TimelineScene::addTracks() {
    arenaTracks_.resize(plan->arenas.size());
    for (Track& track : tracksOf(*plan)) {
        const Bytes top = std::max(track.part.bytes, track.room.value_or(0_B));
        const double extent =
            track.kind == Track::RunTime ? dynamicRowCount_ : static_cast<double>(top.value);
        if (track.arena.valid()) {
            arenaTracks_[track.arena] = tracks.nextIndex();
        } else if (track.kind == Track::RunTime) {
            runTimeTrack_ = tracks.nextIndex();
        }
        for (Bytes offset; const BufferId id : track.part.buffers) {
            ownBlocks_[id] = {tracks.nextIndex(),
                              std::exchange(offset, offset + plan->schedule.buffers[id].size)};
        }
        tracks.add({std::move(track), {}, extent});
    }
}

// One colour for all windows of a tensor lets the eye follow it through the arena.
void TimelineScene::numberStreamedTensors() {
    std::map<TensorIndex, std::int16_t> numbers;
    for (const BufferId id : plan->schedule.buffers.indexes()) {
        if (const Buffer& buffer = plan->schedule.buffers[id];
            buffer.window && buffer.role == Role::Activation) {
            tiledLayers_[id] = numbers.try_emplace(buffer.tensor, numbers.size()).first->second;
        }
    }
    hasTiles = !numbers.empty();
}

void TimelineScene::numberTiledLayers() {
    const Schedule& schedule = plan->schedule;
    if (schedule.programBytes) {
        return numberStreamedTensors();
    }
    if (!schedule.model) {
        return;
    }
    IndexedVector<GraphIndex, IndexedVector<TensorIndex, std::optional<TilePart>>> parts;
    for (const Graph& graph : schedule.model->graphs) {
        parts.add(tilePartsOf(graph));
    }
    std::map<BufferId, OperatorIndex> makers;
    std::map<OperatorIndex, std::int16_t> numbers;
    for (const BufferId id : schedule.buffers.indexes()) {
        const Buffer& buffer = schedule.buffers[id];
        if (buffer.role != Role::Activation || !buffer.tensor.valid()) {
            continue;
        }
        if (const std::optional<TilePart>& part = parts[buffer.graph][buffer.tensor]) {
            makers[id] = part->op;
            numbers[part->op] = 0;
        }
    }
    for (std::int16_t next = 0; auto& [op, number] : numbers) {
        number = next++;
    }
    for (const auto& [id, op] : makers) {
        tiledLayers_[id] = numbers[op];
    }
    for (const BufferId id : schedule.buffers.indexes()) {
        if (const std::optional<CacheRows>& cache = schedule.buffers[id].cache) {
            tiledLayers_[id] =
                static_cast<std::int16_t>(cache->layer % std::numeric_limits<std::int16_t>::max());
            hasCache = true;
        }
    }
    hasTiles = !makers.empty();
}

DrawnBlock TimelineScene::blockOf(BufferId buffer, const Region& region) const {
    DrawnBlock block{region, buffer, plan->schedule.buffers[buffer].role};
    if (const auto layer = tiledLayers_.find(buffer); layer != tiledLayers_.end()) {
        block.tiledLayer = layer->second;
    }
    return block;
}

void TimelineScene::findCollisions() {
    for (const Finding& finding : plan->findings) {
        if (finding.level != Level::Error || finding.buffers.empty()) {
            continue;
        }
        faulty.insert(faulty.end(), finding.buffers.begin(), finding.buffers.end());
        const auto victim = regionOf(finding.buffers.front());
        for (const BufferId id : std::span(finding.buffers).subspan(1)) {
            if (const auto other = regionOf(id);
                victim && other && trackOf(id) == trackOf(finding.buffers.front()) && victim->meets(*other)) {
                collisions.push_back({trackOf(id), victim->shared(*other)});
            }
        }
    }
    std::ranges::sort(faulty);
    faulty.erase(std::unique(faulty.begin(), faulty.end()), faulty.end());
}

TrackIndex TimelineScene::trackOf(BufferId buffer) const {
    if (!plan->schedule.buffers.has(buffer)) {
        return {};
    }
    if (const auto own = ownBlocks_.find(buffer); own != ownBlocks_.end()) {
        return own->second.first;
    }
    const Buffer& drawn = plan->schedule.buffers[buffer];
    return drawn.storage == Storage::Dynamic ? runTimeTrack_
           : drawn.arena.valid()             ? arenaTracks_[drawn.arena]
                                             : TrackIndex();
}

Interval TimelineScene::timeOf(BufferId buffer) const {
    const Buffer& timed = plan->schedule.buffers[buffer];
    const auto inside = [&](StepIndex step) { return std::clamp<double>(step.value, 0, time.end - 1); };
    return {inside(timed.first), inside(std::max(timed.first, timed.last)) + 1};
}

std::optional<Region> TimelineScene::regionOf(BufferId buffer) const {
    const TrackIndex track = trackOf(buffer);
    if (!track.valid()) {
        return std::nullopt;
    }
    if (const auto own = ownBlocks_.find(buffer); own != ownBlocks_.end()) {
        Region region = regionAt(buffer, own->second.second);
        region.time = plan->schedule.buffers[buffer].cache ? time : region.time;  // The application holds it.
        return region;
    }
    if (track != runTimeTrack_) {
        return regionAt(buffer, plan->offsets[buffer]);
    }
    const double row = dynamicRows_.at(buffer);
    return Region{timeOf(buffer), {row, row + 1}};
}

Region TimelineScene::regionAt(BufferId buffer, Bytes offset) const {
    const Bytes end = offset + plan->schedule.buffers[buffer].size;
    return {timeOf(buffer), {static_cast<double>(offset.value), static_cast<double>(end.value)}};
}

StepIndex TimelineScene::stepAt(double moment) const {
    const bool inside = moment >= 0 && moment < static_cast<double>(plan->schedule.steps.size());
    return inside ? StepIndex(static_cast<std::int32_t>(moment)) : StepIndex();
}

}  // namespace arenascope
