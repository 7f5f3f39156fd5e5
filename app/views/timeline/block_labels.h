#pragma once

#include "app/document/block_tree.h"
#include "app/widgets/drawing.h"
#include "core/planning/plan.h"

namespace arenascope {

/// Writes the layer's name on the block, or its key where only that fits, and under it its shape and size.
/// Blocks may lie on top of each other, so the text keeps clear of the boxes in `taken`, and joins them.
void paintBlockLabel(QPainter& painter, const Theme& theme, const PlotScale& scale, const Plan& plan,
                     const DrawnBlock& block, std::vector<QRectF>& taken);

}  // namespace arenascope
