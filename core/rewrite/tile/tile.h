#pragma once

#include "core/rewrite/rewrite.h"
#include "core/rewrite/tile/tiling_search.h"

namespace arenascope {

/// A sentence on why the model of this plan cannot be tiled; empty if it can.
std::string refusalToTile(const Plan& plan);

/// Those that strips may add to a model.
std::set<std::string> operatorTypesOfStrips();

struct TileGoal {
    Passes passes;
    bool overlap = false;
    bool isBrief = false;             ///< See TilingRules.
    std::optional<Bytes> mostGrowth;  ///< Of the file, which never grows by more than a tenth and 32 KiB.

    auto operator<=>(const TileGoal&) const = default;
};

/// Rewrites that compute the largest tensors in strips, with builtin operators alone, for TFLite Micro on the
/// device of the plan that they start from. All have passed the checker.
class TilePass {
public:
    /// Searches.
    TilePass(Rewrite start, const TileGoal& goal, const TilingProgress& progress,
             const std::stop_token& stop);

    [[nodiscard]] const std::vector<Rewrite>& found() const { return found_; }

    /// One more, with the least work that gets the whole arena down to `target`.
    [[nodiscard]] std::optional<Rewrite> cheapestWithin(Bytes target) const;

    /// By how much, at most, a file has grown more than the search expected.
    [[nodiscard]] Bytes errorOfGrowth() const { return errorOfGrowth_; }

private:
    [[nodiscard]] std::optional<Rewrite> planned(const TiledModel& tiled) const;

    Rewrite start_;
    Bytes largestFile_;
    Tilings tilings_;
    std::vector<Rewrite> found_;
    Bytes errorOfGrowth_;
};

}  // namespace arenascope
