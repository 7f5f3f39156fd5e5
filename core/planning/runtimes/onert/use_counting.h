#pragma once

#include <map>

#include "core/planning/buffer.h"
#include "core/planning/schedule.h"

namespace arenascope::onert {

/// The buffers of one arena that an operator's forward or backward defines and uses. No list repeats a
/// buffer.
struct Turn {
    std::vector<BufferId> defines;
    std::vector<BufferId> uses;
    std::vector<BufferId> variables;  ///< Those of `uses` that are variable tensors.
    StepIndex step;
};

/// onert does not compute lifetimes. It counts each buffer's definitions and uses, and then counts them down
/// operator by operator. One operator is one turn.
struct UseCounting {
    /// The arena's buffers, in onert's order. Other buffers that a turn names are ignored.
    std::vector<BufferId> buffers;
    std::vector<Turn> turns;
    std::map<BufferId, BufferId> sources;  ///< For each alias, the one of `buffers` that owns its bytes.

    /// 1. Buffers that no operator defines are claimed first.
    /// 2. Each operator claims the buffers that it is the first to define, and then releases those that it is
    /// the last to use.
    /// 3. Buffers that no operator uses are released at the end.
    ///
    /// A variable is claimed a second time by its reader, so it is never released. A claim or release of an
    /// alias counts towards its source.
    void addEventsTo(Arena& arena) const;

    [[nodiscard]] std::vector<BufferId> unused() const;
};

}  // namespace arenascope::onert
