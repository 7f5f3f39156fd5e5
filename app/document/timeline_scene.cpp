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
            runs.push_back(
                {.time = {static_cast<double>(index.value), 0},
                 .phase = phase,
                 .label = called ? QString("subgraph %1").arg(step.graph.value) : qText(nameOf(phase))});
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
    bounds.time = {0, std::max(static_cast<double>(plan->schedule.steps.size()), 1.0)};
    assignDynamicRows();
    stackLanes();
    placeBudget();
    numberTiledLayers();
    std::vector<DrawnBlock> drawn;
    drawn.reserve(plan->schedule.buffers.size());
    for (const BufferId id : plan->schedule.buffers.indexes()) {
        if (const auto region = regionOf(id)) {
            drawn.push_back(blockOf(id, *region));
            roles.insert(drawn.back().role);
        }
        if (plan->overlaps.has(id) && plan->overlaps[id].valid()) {
            grownInto[plan->overlaps[id]] = id;
        }
    }
    blocks = BlockTree(std::move(drawn));
    findCollisions();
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

void TimelineScene::stackLanes() {
    const double total = std::max(static_cast<double>(plan->totalBytes.value), 16.0);
    const auto count =
        std::ranges::count_if(plan->arenas, [](const auto& usage) { return usage.bytes > 0_B; });
    const double dynamicHeight = total * std::min(0.2 * dynamicRowCount_, 2.5);
    isOneStack = count == 1 && dynamicRowCount_ == 0;
    // The buffers keep a quarter of the height in one stack, and most of it in several lanes.
    const auto unplanned = static_cast<double>((plan->requiredBytes - plan->totalBytes).value);
    bandScale = BandScale(*plan, isOneStack ? std::min(unplanned, 3 * total)
                                            : std::clamp(unplanned, 0.08 * total, 0.6 * total));
    const double bandsHeight = bandScale.heightOf(plan->requiredBytes - plan->totalBytes);
    const double captionRoom =
        (total + dynamicHeight + bandsHeight) * std::min(0.06 + 0.011 * static_cast<double>(count), 0.15);
    double base = 0;
    for (const ArenaIndex arena : plan->arenas.indexes()) {
        if (const auto bytes = static_cast<double>(plan->arenas[arena].bytes.value); bytes > 0) {
            const double height = std::max(bytes, total * 0.08);
            lanes.push_back({arena, {base, base + height}, height / bytes});
            base += height + captionRoom;
        }
    }
    if (dynamicRowCount_ > 0) {
        lanes.push_back({{}, {base, base + dynamicHeight}});
        base = lanes.back().address.end + captionRoom;
    }
    const double floor = isOneStack ? lanes.front().address.end : base;
    for (Bytes below; UnplannedPart & part : unplannedParts(*plan)) {
        const Interval address{floor + bandScale.heightOf(below),
                               floor + bandScale.heightOf(below + part.bytes)};
        below += part.bytes;
        bands.push_back({std::move(part), address});
        base = address.end + captionRoom;
    }
    bounds.address = {0, std::max(base, 1.0)};
}

// With several lanes or banks the budget is no one address.
void TimelineScene::placeBudget() {
    const auto& verdict = plan->verdict;
    if (!isOneStack || !verdict || !verdict->ram || verdict->banks.size() > 1 || verdict->available <= 0_B ||
        verdict->headroom >= plan->requiredBytes / 2) {
        return;
    }
    const Bytes inLane = std::min(verdict->available, plan->totalBytes);
    budgetAddress = lanes.front().addressOf(inLane) + bandScale.heightOf(verdict->available - inLane);
    constexpr double roomForLabel = 1.08;
    bounds.address.end = std::max(bounds.address.end, *budgetAddress * roomForLabel);
}

void TimelineScene::numberTiledLayers() {
    const Schedule& schedule = plan->schedule;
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
    hasTiles = !makers.empty();
}

DrawnBlock TimelineScene::blockOf(BufferId buffer, const Region& region) const {
    DrawnBlock block{region, buffer, plan->schedule.buffers[buffer].role};
    if (const auto layer = tiledLayers_.find(buffer); layer != tiledLayers_.end()) {
        block.tiledLayer = layer->second;
    }
    return block;
}

const Band* TimelineScene::bandAt(double address) const {
    const auto found = std::ranges::find_if(bands, [&](const Band& band) {
        return band.address.covers({address, address});
    });
    return found == bands.end() ? nullptr : &*found;
}

void TimelineScene::findCollisions() {
    for (const Finding& finding : plan->findings) {
        if (finding.level != Level::Error || finding.buffers.empty()) {
            continue;
        }
        faulty.insert(faulty.end(), finding.buffers.begin(), finding.buffers.end());
        const auto victim = regionOf(finding.buffers.front());
        for (const BufferId id : std::span(finding.buffers).subspan(1)) {
            if (const auto other = regionOf(id); victim && other && victim->meets(*other)) {
                collisions.push_back(victim->shared(*other));
            }
        }
    }
    std::ranges::sort(faulty);
    faulty.erase(std::unique(faulty.begin(), faulty.end()), faulty.end());
}

const Lane* TimelineScene::laneOf(BufferId buffer) const {
    if (!plan->schedule.buffers.has(buffer)) {
        return nullptr;
    }
    if (dynamicRows_.contains(buffer)) {
        return &lanes.back();
    }
    const ArenaIndex arena = plan->schedule.buffers[buffer].arena;
    const auto found = std::ranges::find(lanes, arena, &Lane::arena);
    return arena.valid() && found != lanes.end() ? &*found : nullptr;
}

const Lane* TimelineScene::laneAt(double address) const {
    const auto above =
        std::ranges::find_if(lanes, [&](const Lane& lane) { return lane.address.begin > address; });
    return above == lanes.begin() ? nullptr : &*std::prev(above);
}

Interval TimelineScene::timeOf(BufferId buffer) const {
    const Buffer& timed = plan->schedule.buffers[buffer];
    const auto inside = [&](StepIndex step) {
        return std::clamp<double>(step.value, 0, bounds.time.end - 1);
    };
    return {inside(timed.first), inside(std::max(timed.first, timed.last)) + 1};
}

std::optional<Region> TimelineScene::regionOf(BufferId buffer) const {
    const Lane* lane = laneOf(buffer);
    if (lane == nullptr) {
        return std::nullopt;
    }
    if (lane->arena.valid()) {
        return regionAt(buffer, plan->offsets[buffer]);
    }
    const double height = lane->address.length() / dynamicRowCount_;
    const double bottom = lane->address.begin + height * dynamicRows_.at(buffer);
    return Region{timeOf(buffer), {bottom, bottom + height}};
}

Region TimelineScene::regionAt(BufferId buffer, Bytes offset) const {
    const Lane& lane = *laneOf(buffer);
    return {timeOf(buffer),
            {lane.addressOf(offset), lane.addressOf(offset + plan->schedule.buffers[buffer].size)}};
}

StepIndex TimelineScene::stepAt(double time) const {
    const bool inside = time >= 0 && time < static_cast<double>(plan->schedule.steps.size());
    return inside ? StepIndex(static_cast<std::int32_t>(time)) : StepIndex();
}

}  // namespace arenascope
