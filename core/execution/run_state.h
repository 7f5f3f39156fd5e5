#pragma once

#include "core/execution/buffer_memory.h"
#include "core/execution/write_tracker.h"

namespace arenascope {

/// A tensor's value in one step: in a buffer, or without one in the model.
struct Slot {
    Tensor* tensor = nullptr;
    BufferId buffer;
};

/// What all kinds of step work on.
class RunState {
public:
    RunState(const Plan& plan, const ExecutionOptions& options);

    Slot slot(GraphIndex graph, TensorIndex tensor, BufferId buffer);
    Slot inputSlot(const Step& step, std::size_t position);
    Slot outputSlot(const Step& step, std::size_t position);

    /// Empty for an absent operand.
    [[nodiscard]] ConstData read(const Slot& slot) const;
    MutableData write(const Slot& slot);

    /// Copies a value between graphs, and with it its shape if only a run knows that.
    void copy(const Slot& from, const Slot& to, StepIndex step);

    /// So many floats at a buffer's address; none for an invalid buffer.
    std::span<float> floats(BufferId buffer, std::int64_t count);

    /// For a kernel that has been prepared: all share one workspace, and each keeps its packed constants.
    ///
    /// Refuses to take the run past its memory limit.
    void reserveHostScratch(Bytes workspace, Bytes packed);
    void releasePacked(Bytes packed) { packed_ -= packed; }
    [[nodiscard]] Bytes hostScratch() const;
    MutableData workspace();

    /// What the step's operator keeps between its calls, outside all tensors; zeros at first.
    MutableData history(const Step& step, Bytes size);

    /// Tracks the step's reads and writes, and scribbles on its scratch as the runtime's own kernel would.
    void beginCall(StepIndex step);

    /// The tracker forgets all but the carried values.
    void restartTracker();

    const Plan& plan;
    const Schedule& schedule;
    ExecutionOptions options;
    BufferMemory memory;
    /// With the shapes of this run. A weight that is trained has no data here, so that no kernel packs it.
    Model model;
    std::optional<WriteTracker> tracker;
    /// By operator, since a subgraph that is called from two places still has one state.
    using Histories = std::map<std::pair<GraphIndex, OperatorIndex>, std::vector<std::byte>>;
    Histories histories;

private:
    /// The ranges of carried buffers that another buffer has written last.
    [[nodiscard]] std::vector<WrittenRange> damageToCarried() const;

    /// Kernels see a constant with a lookup table as its plain values, which the run keeps on the host.
    void unpackConstants();

    std::vector<std::vector<std::byte>> unpacked_;
    struct alignas(64) CacheLine {
        std::array<std::byte, 64> bytes;
    };
    std::vector<CacheLine> workspace_;
    Bytes packed_;
};

}  // namespace arenascope
