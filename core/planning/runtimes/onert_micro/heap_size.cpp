#include "core/planning/runtimes/onert_micro/heap_size.h"

#include "core/planning/runtimes/onert_micro/import_records.h"
#include "core/planning/runtimes/onert_micro/runtime_replay.h"

namespace arenascope::onert_micro {

bool HeapMeter::isSpent() const {
    // Calls of malloc: some hundredths of a second, since a search makes hundreds of plans.
    constexpr std::int64_t mostWork = 400'000;
    return work_ > mostWork;
}

std::optional<HeapSize> HeapMeter::replay(const MallocRules& rules, Bytes limit,
                                          const std::optional<ForeignBlock>& foreign) {
    using enum ForeignBlock::When;
    WatchedMalloc heap{SimulatedMalloc(rules, limit)};
    const auto takeForeign = [&](ForeignBlock::When now) {
        return foreign && foreign->when == now ? heap.malloc.take(foreign->size) : Chunk();
    };
    if (Chunk hole = takeForeign(FreedBeforeImport); hole.exists()) {
        heap.malloc.take(1_B);
        heap.free(hole);
    }
    replayImport(heap, schedule_, layout_);
    takeForeign(KeptFromImport);
    RuntimeReplay runtime(heap, schedule_, layout_);
    if (foreign && foreign->when == KeptFromFirstRun) {
        runtime.run();
        takeForeign(KeptFromFirstRun);
    }
    const std::int32_t growingRuns = runtime.runUntilSteady();
    work_ += heap.malloc.work();
    if (heap.malloc.hasFailed()) {
        return std::nullopt;
    }
    return HeapSize{
        .bytes = heap.malloc.top(), .growingRuns = growingRuns, .dependsOnRounds = runtime.dependsOnRounds()};
}

Bytes HeapMeter::unlimitedHeap(const MallocRules& rules) {
    return replay(rules, SimulatedMalloc::unlimited, std::nullopt).value_or(HeapSize()).bytes;
}

/// A malloc that reacts to a full heap behaves alike under every limit from the size that it reached up to
/// the limit that it had. So each next limit to try lies just below the last size, and none is skipped.
HeapSize HeapMeter::smallestHeap(const MallocRules& rules, const std::optional<ForeignBlock>& foreign) {
    HeapSize size = replay(rules, SimulatedMalloc::unlimited, foreign).value_or(HeapSize());
    while (rules.extendsFreeTop) {
        if (isSpent()) {
            size.isLeast = false;
            break;
        }
        const std::optional<HeapSize> smaller = replay(rules, size.bytes - rules.grain, foreign);
        if (!smaller) {
            break;
        }
        size = *smaller;
    }
    return size;
}

}  // namespace arenascope::onert_micro
