#pragma once

#include "core/rewrite/tile/network.h"

namespace arenascope::tiling {

/// Layers that are next to each other in the order, and that are computed strip by strip together.
struct Section {
    /// Cuts are shares of the height, so that they mean the same in every tensor.
    static constexpr std::int32_t fullHeight = 1 << 16;
    static constexpr std::size_t mostStrips = 40;

    Range turns;                     ///< Positions in Recipe::order.
    std::vector<std::int32_t> cuts;  ///< Rising, and measured from the edge at which the strips start.
    bool upwards = false;

    /// With a tilt of 0 the strips are equal. Up to 1 they grow from the first to the last, which suits an
    /// input that frees more room than the output takes. Down to -1 they shrink.
    void cut(std::int32_t strips, double tilt = 0) {
        cuts.clear();
        for (std::int32_t cut = 1; cut < strips; ++cut) {
            cuts.push_back(tilted(cut * fullHeight / strips, tilt));
        }
    }
    static std::int32_t rowAt(std::int64_t cut, std::int32_t height) {
        return static_cast<std::int32_t>((cut * height + fullHeight / 2) / fullHeight);
    }
    static std::int32_t tilted(std::int32_t cut, double tilt) {
        return cut - static_cast<std::int32_t>(tilt * cut * (fullHeight - cut) / fullHeight);
    }
    auto operator<=>(const Section&) const = default;
};

/// The rows that two strips both need of a layer's output are called its halo.
enum class Halo : std::int8_t {
    Recomputed,
    KeptInPlace,  ///< It stays where the earlier strip put it.
    KeptAsCopy,   ///< It is copied away, so that all of the earlier strip's space becomes free.
};

struct LayerChoice {
    /// A strip gets its border from PAD. Otherwise the layer keeps SAME padding, and the wrong rows at the
    /// strip's edges are dropped.
    bool pads = false;
    Halo halo = Halo::Recomputed;
    /// Above 1, this layer and the channel-wise ones after it run once for each group of channels.
    std::int8_t groups = 1;

    auto operator<=>(const LayerChoice&) const = default;
};

/// All that the search decides about a network, but for the offsets.
struct Recipe {
    std::vector<LayerIndex> order;
    std::vector<Section> sections;  ///< Disjoint and rising. The layers between them run whole.
    IndexedVector<LayerIndex, LayerChoice> choices;
    /// SPLIT_V takes the place of SLICE where it saves at least this many instructions.
    std::int64_t leastSplitGain = std::int64_t{1} << 16;

    auto operator<=>(const Recipe&) const = default;
};

}  // namespace arenascope::tiling
