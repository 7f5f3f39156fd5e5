#pragma once

#include <QString>
#include <functional>
#include <set>

#include "app/widgets/plot_scale.h"
#include "core/planning/buffer.h"

namespace arenascope {

/// A rectangle drawn over the blocks. TimelineScene::regionAt gives one for a buffer at any offset.
struct Mark {
    enum Kind : std::int8_t {
        Proposal,  ///< Where something might go, or a measured range.
        Rejected,  ///< Where it could not go.
        Collision,
    };
    Kind kind = Proposal;
    Region region;
    QString label;
};

/// What a timeline shows besides its plan.
struct TimelineOverlay {
    BufferId selected;
    BufferId hovered;
    std::vector<BufferId> related;
    StepIndex step;
    std::set<StepIndex> breakpoints;
    std::map<BufferId, Bytes> dynamicSizes;
    std::function<bool(BufferId)> shown;  ///< Empty shows every buffer.
    std::vector<Mark> marks;
    IndexedVector<StepIndex, std::optional<std::int64_t>> ticks;  ///< From a device's profiler; may be empty.
    Bytes liveScale;  ///< The strip of live bytes reaches at least this high, so that two can be compared.
    bool marksPeakAndBound = true;  ///< False while a lesson asks for them.
};

}  // namespace arenascope
