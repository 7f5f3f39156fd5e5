#pragma once

#include <QColor>

#include "app/document/block_tree.h"

namespace arenascope {

/// The hues differ in lightness too, so that they stay apart for colour-blind people.
QColor colorOf(Role role);

/// The colours of a tiled model's layers repeat after this many.
constexpr int tiledLayerColors = 6;
QColor colorOfTiledLayer(int layer);

/// That of its layer in a tiled model, and otherwise that of its role.
QColor colorOf(const DrawnBlock& block);

}  // namespace arenascope
