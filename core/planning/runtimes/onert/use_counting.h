#pragma once

#include <map>

#include "core/planning/buffer.h"

namespace arenascope::onert {

/// What one operator, forward or backward, means to an arena. No list repeats a buffer.
struct Turn {
    std::vector<BufferId> defines;
    std::vector<BufferId> uses;
    std::vector<BufferId> variables;  ///< Those of `uses` that are variable tensors.
};

/// The counting behind every arena of onert, which knows no lifetimes but counts definitions and uses down.
struct UseCounting {
    /// The arena's, in onert's order. Turns may name others, which are ignored.
    std::vector<BufferId> buffers;
    std::vector<Turn> turns;
    std::map<BufferId, BufferId> sources;  ///< For each alias, the one of `buffers` that owns its bytes.

    /// What no turn defines is claimed first. A turn claims what it is the first to define, then releases
    /// what it is the last to use. What no turn uses is released at the end. A variable is claimed a second
    /// time by its reader, so it is never released. Aliases count on their source.
    [[nodiscard]] std::vector<Event<BufferId>> events() const;

    [[nodiscard]] std::vector<BufferId> unused() const;
};

}  // namespace arenascope::onert
