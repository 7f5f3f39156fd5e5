#pragma once

#include "core/workflows/sandbox/network_sketch.h"

namespace arenascope {

// Those that give a name give that of the layer to show next. Whether the result is sound shows when it
// becomes a model.

/// Whatever read `after` reads the new layer instead. A dense layer on an image brings a flatten with it.
std::string insertLayer(NetworkSketch& network, const std::string& after, LayerKind kind);

/// Its readers read its first input instead. A branch that led only to it goes too.
std::string removeLayer(NetworkSketch& network, const std::string& name);

enum class Shortcut : std::int8_t {
    Identity,    ///< Where the shapes differ, it becomes a projection.
    Projection,  ///< Through a 1 × 1 convolution or a dense layer.
};

/// Adds the output of `from` to that of `to`, which runs later.
std::string addShortcut(NetworkSketch& network, const std::string& from, const std::string& to,
                        Shortcut kind);

/// Also of the layers whose outputs are added to this one's, so that a residual block widens as a whole.
void setChannels(NetworkSketch& network, const std::string& name, std::int32_t channels);

void moveLayer(NetworkSketch& network, const std::string& name, std::ptrdiff_t position);

}  // namespace arenascope
