#pragma once

#include "core/planning/checking/lifetimes.h"
#include "core/planning/runtimes/schedule_builder.h"

namespace arenascope::onert_micro {

/// Records calls of malloc and free as the events of the arena `heap`. A buffer lives from its allocation to
/// its release, whatever the steps do with it, so a list that frees too early shows as a use outside a
/// lifetime.
class Heap {
public:
    explicit Heap(ScheduleBuilder& builder);

    [[nodiscard]] ArenaIndex arena() const { return arena_; }

    void allocate(BufferId buffer, StepIndex step);

    /// `output` takes over the block of `input`, whose lifetime ends.
    void handOver(BufferId input, BufferId output, StepIndex step);

    /// Does nothing for a buffer that holds no block.
    void release(BufferId buffer, StepIndex step);

    [[nodiscard]] bool holds(BufferId buffer) const {
        return records_.has(buffer) && records_[buffer].block.valid();
    }

    /// Gives every buffer its lifetime, once all steps are there. What is still held lives to the end.
    void close();

private:
    struct Record {
        std::optional<Lifetime> lifetime;  ///< Nothing if it has never held a block.
        BufferId block;                    ///< While it holds one, the buffer that allocated it.
    };

    void take(BufferId holder, BufferId block, StepIndex step);

    /// The block that it held.
    BufferId giveUp(BufferId holder, StepIndex step);

    ScheduleBuilder& builder_;
    ArenaIndex arena_;
    IndexedVector<BufferId, Record> records_;
};

}  // namespace arenascope::onert_micro
