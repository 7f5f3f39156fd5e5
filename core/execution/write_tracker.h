#pragma once

#include "core/execution/execution.h"

namespace arenascope {

/// For --check: remembers which write each byte of the arenas holds, and reports reads that find another.
class WriteTracker {
public:
    explicit WriteTracker(const Plan& plan);

    void write(BufferId buffer, StepIndex step);
    void read(BufferId buffer, StepIndex step);

    /// `view` now names the value that `source` holds, and no byte has changed.
    void share(BufferId view, BufferId source) { expected_[view] = expected_[source]; }

    /// All reads and writes of a kernel's call.
    void call(StepIndex step);

    [[nodiscard]] const std::vector<ReadFault>& faults() const { return faults_; }
    [[nodiscard]] std::vector<WrittenRange> ranges(ArenaIndex arena) const;

private:
    /// Buffers of one root that one call writes hold the same value.
    struct Value {
        std::int64_t call = -1;
        BufferId root;
        bool operator==(const Value&) const = default;
    };
    struct Stretch {
        WrittenRange range;
        Value value;
    };
    using Stretches = std::map<Bytes, Stretch>;  ///< Disjoint, by their start.

    static Stretches::iterator cutAt(Stretches& stretches, Bytes offset);
    void mark(BufferId buffer, StepIndex step);
    void report(ReadFault fault);
    [[nodiscard]] std::pair<Bytes, Bytes> extentOf(BufferId buffer) const;
    [[nodiscard]] bool holds(const Value& value, BufferId buffer) const;

    const Plan& plan_;
    IndexedVector<BufferId, BufferId> roots_;
    IndexedVector<ArenaIndex, Stretches> arenas_;
    IndexedVector<BufferId, Value> expected_;
    IndexedVector<BufferId, bool> isView_;
    std::vector<ReadFault> faults_;
    std::int64_t calls_ = 0;
};

}  // namespace arenascope
