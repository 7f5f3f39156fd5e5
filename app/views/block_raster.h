#pragma once

#include <QImage>

#include "app/document/block_tree.h"
#include "app/widgets/theme.h"
#include "core/planning/plan.h"

namespace arenascope {

/// The blocks as an image of the scale's area, with `density` pixels to a point. Each covers one pixel at
/// least. This is many times faster than QPainter for blocks of a few pixels.
QImage rasterizeBlocks(const Theme& theme, const PlotScale& scale, double density, const Plan& plan,
                       std::span<const DrawnBlock* const> blocks);

}  // namespace arenascope
