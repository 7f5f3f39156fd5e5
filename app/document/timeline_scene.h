#pragma once

#include <QString>
#include <set>

#include "app/document/block_tree.h"
#include "core/planning/analysis/band_scale.h"
#include "core/planning/plan.h"

namespace arenascope {

/// An arena's band on the address axis. A plan with one arena has one lane, whose addresses are its offsets.
struct Lane {
    ArenaIndex arena;  ///< Invalid for the lane of the buffers that are sized at run time.
    Interval address;
    double magnified = 1;  ///< Above 1 for an arena that would be too thin to see.

    [[nodiscard]] double addressOf(Bytes offset) const {
        return address.begin + static_cast<double>(offset.value) * magnified;
    }
    [[nodiscard]] Bytes offsetAt(double at) const {
        return Bytes(std::llround((at - address.begin) / magnified));
    }
};

/// Bytes that no planner places, such as TFLite Micro's tail. They lie above the lanes, through all steps.
struct Band {
    UnplannedPart part;
    Interval address;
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

    /// Null for a buffer that is not drawn, and for an empty arena.
    [[nodiscard]] const Lane* laneOf(BufferId buffer) const;
    [[nodiscard]] const Lane* laneAt(double address) const;

    /// Too many to name in one line, or to itemise without pushing the arenas aside.
    [[nodiscard]] bool hasManyBands() const { return bands.size() > 3; }

    /// Null where there is none.
    [[nodiscard]] const Band* bandAt(double address) const;

    /// The buffer as it is drawn in `region`.
    [[nodiscard]] DrawnBlock blockOf(BufferId buffer, const Region& region) const;

    [[nodiscard]] Interval timeOf(BufferId buffer) const;

    /// The first step of that time.
    [[nodiscard]] StepIndex firstStepOf(BufferId buffer) const { return stepAt(timeOf(buffer).begin); }
    /// Where the buffer is drawn; nothing if it lies in no lane.
    [[nodiscard]] std::optional<Region> regionOf(BufferId buffer) const;

    /// Where a buffer of an arena would be drawn at another offset.
    [[nodiscard]] Region regionAt(BufferId buffer, Bytes offset) const;

    /// Invalid outside the plan's steps.
    [[nodiscard]] StepIndex stepAt(double time) const;

    PlanPtr plan;
    std::vector<Lane> lanes;  ///< From the bottom up.
    std::vector<Band> bands;  ///< From the bottom up.
    /// One lane with the bands right on top of it, so that an address is a count of required bytes.
    bool isOneStack = false;
    BandScale bandScale;
    bool hasTiles = false;
    Region bounds;
    BlockTree blocks;
    std::vector<PhaseRun> phases;
    std::set<Role> roles;
    std::vector<BufferId> faulty;            ///< Those that an error finding names.
    std::vector<Region> collisions;          ///< Where two of them claim the same bytes.
    std::map<BufferId, BufferId> grownInto;  ///< An input, and the output that safely overlaps it.
    /// What the budget leaves for the arenas, unless that is nothing, or so much that it would squeeze the
    /// picture.
    std::optional<Bytes> arenaBudget;
    /// Where the budget cuts the one stack, on the same condition.
    std::optional<double> budgetAddress;

private:
    void assignDynamicRows();
    void stackLanes();
    void placeBudget();
    void numberTiledLayers();
    void findCollisions();

    std::map<BufferId, std::int32_t> dynamicRows_;
    std::int32_t dynamicRowCount_ = 0;
    std::map<BufferId, std::int16_t> tiledLayers_;
};

using ScenePtr = std::shared_ptr<const TimelineScene>;

}  // namespace arenascope
