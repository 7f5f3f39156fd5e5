#pragma once

#include "core/rewrite/tile/tiling_search.h"
#include "core/workflows/optimize.h"

namespace arenascope {

/// What tiling trades against each other.
struct ModelFigures {
    Bytes arena;  ///< The whole arena on the device.
    Bytes flash;  ///< The model's file.
    std::int64_t operators = 0;
    std::int64_t multiplyAdds = 0;
    /// What SLICE, SPLIT_V, GATHER, PAD and CONCATENATION write in one run. The runtime copies a view too,
    /// onto itself.
    Bytes copied;
};

struct TilingPoint {
    Optimization
        optimization;  ///< The model and its plan. The checker has passed it, but it has not been run.
    ModelFigures figures;
    double extraWork = 0;  ///< The added multiply-adds, as a share of the original's.
    bool isTiled = false;
    bool isLoop = false;  ///< The tiling is a WHILE loop over rows, and not a row of strips.
    std::vector<std::string> addedOperators;  ///< The types that the firmware must register besides its own.
};

/// The choices between a smaller arena and less work.
struct TilingFront {
    ModelPtr original;
    PlanOptions options;
    ModelFigures before;
    /// By falling arena and rising work. The first is what `optimize` gives without tiling.
    std::vector<TilingPoint> points;
    /// The first point that fits the options' budget, and otherwise the last.
    std::size_t chosen = 0;
    std::string refusal;  ///< A sentence on why no tiling was tried; empty if the search ran.
};

struct TileOptions {
    double mostExtraWork = 0.25;
    double effort = 1;  ///< Scales the time that the search takes.
    bool triesLoops = true;
};

/// Searches for rewrites of a model that compute its largest tensors in strips, with builtin operators alone,
/// for TFLite Micro on the options' device. A stopped search gives the points that it has.
TilingFront searchTilingFront(const ModelPtr& model, const PlanOptions& options, const TileOptions& tile = {},
                              const TilingProgress& progress = {}, const std::stop_token& stop = {});

/// A point made ready to be written: verified by running it, and with its warnings. Throws RunError if its
/// outputs are not the original's.
Optimization verifiedTiling(const TilingFront& front, std::size_t point);

/// "25%", "25 %" or "25", as the share 0.25.
double parseExtraWork(std::string_view text);

}  // namespace arenascope
