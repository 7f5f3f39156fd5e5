#pragma once

#include <QString>
#include <set>

#include "app/document/block_tree.h"
#include "core/planning/analysis/ledger.h"
#include "core/planning/analysis/tracks.h"
#include "core/planning/plan.h"

namespace arenascope {

using TrackIndex = Index<struct TrackTag>;

/// A track with its buffers. Addresses are offsets in its arena, or rows for buffers that are sized at run
/// time.
struct DrawnTrack : Track {
    BlockTree blocks;
    double extent = 1;          ///< The addresses that show when all of it is in view.
    Role role = Role::Scratch;  ///< Of its largest buffer.
};

/// A rectangle in one track.
struct TrackRegion {
    TrackIndex track;
    Region region;
};

/// Neighbouring steps of one phase and one subgraph.
struct PhaseRun {
    Interval time;
    Phase phase = Phase::Forward;
    QString label;
};

/// A plan laid out for drawing, in steps and addresses. Immutable, and safe to build on any thread.
struct TimelineScene {
    explicit TimelineScene(PlanPtr shown);

    /// Invalid for a buffer that is not drawn.
    [[nodiscard]] TrackIndex trackOf(BufferId buffer) const;

    /// The buffer as it is drawn in `region`.
    [[nodiscard]] DrawnBlock blockOf(BufferId buffer, const Region& region) const;

    [[nodiscard]] Interval timeOf(BufferId buffer) const;

    /// The first step of that time.
    [[nodiscard]] StepIndex firstStepOf(BufferId buffer) const { return stepAt(timeOf(buffer).begin); }
    /// Where the buffer is drawn; nothing if it lies in no track.
    [[nodiscard]] std::optional<Region> regionOf(BufferId buffer) const;

    /// Where a buffer of an arena would be drawn at another offset.
    [[nodiscard]] Region regionAt(BufferId buffer, Bytes offset) const;

    /// Invalid outside the plan's steps.
    [[nodiscard]] StepIndex stepAt(double moment) const;

    PlanPtr plan;
    IndexedVector<TrackIndex, DrawnTrack> tracks;
    bool hasTiles = false;
    bool hasCache = false;
    Interval time;
    std::vector<PlannedAndRun> orders;
    std::shared_ptr<const std::vector<LedgerEntry>> ledger;
    std::vector<PhaseRun> phases;
    std::set<Role> roles;
    std::vector<BufferId> faulty;            ///< Those that an error finding names.
    std::vector<TrackRegion> collisions;     ///< Where two of them claim the same bytes.
    std::map<BufferId, BufferId> grownInto;  ///< An input, and the output that safely overlaps it.
    /// What the budget leaves for the arenas, unless that is nothing, or so much that it would squeeze the
    /// picture.
    std::optional<Bytes> arenaBudget;

private:
    void assignDynamicRows();
    void addTracks();
    void numberStreamedTensors();
    void numberTiledLayers();
    void findCollisions();

    std::map<BufferId, std::int32_t> dynamicRows_;
    std::int32_t dynamicRowCount_ = 0;
    IndexedVector<ArenaIndex, TrackIndex> arenaTracks_;
    TrackIndex runTimeTrack_;
    std::map<BufferId, std::pair<TrackIndex, Bytes>> ownBlocks_;  ///< Drawn one above another.
    std::map<BufferId, std::int16_t> tiledLayers_;
};

using ScenePtr = std::shared_ptr<const TimelineScene>;

}  // namespace arenascope
