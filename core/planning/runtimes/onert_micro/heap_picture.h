#pragma once

#include "core/planning/runtimes/onert_micro/simulated_malloc.h"
#include "core/planning/runtimes/schedule_builder.h"

namespace arenascope::onert_micro {

/// A kind of block that the runtime takes for its own use.
struct RecordKind {
    const char* name;
    const char* why;  ///< A sentence.
};

/// What a block of the heap is for: a buffer of the schedule, or else one of the runtime's records.
struct BlockUse {
    const RecordKind* kind = nullptr;
    TensorIndex tensor;  ///< The tensor that a record is about, if any.
    BufferId buffer;
};

/// Watches the calls of malloc and free, and turns those of one run into offsets and buffers of a schedule.
///
/// A plan's time is counted in steps, so two blocks that use the same bytes one after the other within one
/// step cannot both be shown in it. The record gives way: it is shown a step shorter, or not at all.
class HeapPicture {
public:
    /// What is on the heap now stays there for good, and the run that follows is the one to show.
    void startRun() { isShown_ = true; }
    void enter(StepIndex step);

    void take(Chunk chunk, Bytes offset, Bytes size, const BlockUse& use);
    void free(Bytes offset);

    /// Adds the records as buffers, and gives the arena its events and the offsets that malloc chose.
    /// Neighbours of one kind and lifetime become one buffer.
    void addTo(ScheduleBuilder& builder, ArenaIndex arena, Bytes heapSize, Bytes alignment) &&;

private:
    struct Block {
        Chunk chunk;
        Bytes offset;
        Bytes size;
        BlockUse use;
        StepIndex first;
        StepIndex last;
        std::int64_t count = 1;

        [[nodiscard]] Bytes end() const { return offset + size; }
        [[nodiscard]] bool isRecord() const { return !use.buffer.valid(); }
    };

    void joinNeighbours();

    bool isShown_ = false;
    StepIndex now_;
    std::map<Bytes, Block> live_;
    std::vector<Block> ended_;
    std::map<Bytes, std::size_t> endedInThisStep_;  ///< Positions in `ended_`, by offset.
};

/// Adds a note if a large tensor would have found room lower down but for records in that hole.
void noteSplitHole(Schedule& schedule, ArenaIndex arena);

}  // namespace arenascope::onert_micro
