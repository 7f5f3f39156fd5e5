#pragma once

#include <QString>
#include <functional>
#include <set>

#include "app/document/timeline_scene.h"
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
    TrackIndex track{0};
};

/// What a timeline shows besides its plan.
struct TimelineOverlay {
    BufferId selected;
    BufferId hovered;
    std::vector<BufferId> related;
    StepIndex step;
    TrackIndex focusedTrack;  ///< The one that keys act on, while they do.
    std::set<StepIndex> breakpoints;
    std::map<BufferId, Bytes> dynamicSizes;
    std::optional<std::int32_t> cachedTokens;  ///< Before this run, if a language model runs token by token.
    std::function<bool(BufferId)> shown;       ///< Empty shows every buffer.
    /// Where a lifetime that is still arising has got to. If it is empty, all are whole.
    std::function<double(BufferId)> endSoFar;
    std::vector<Mark> marks;
    IndexedVector<StepIndex, std::optional<std::int64_t>> ticks;  ///< From a device's profiler; may be empty.
    Bytes liveScale;  ///< The strip of live bytes reaches at least this high, so that two can be compared.
    bool marksPeakAndBound = true;  ///< False while a lesson asks for them.
};

}  // namespace arenascope
