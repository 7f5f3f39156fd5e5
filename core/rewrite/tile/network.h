#pragma once

#include <algorithm>

#include "core/ir/operator_rules.h"
#include "core/planning/schedule.h"

// The tiling search builds and packs tens of thousands of graphs, so its types are small and count bytes in
// plain integers.
namespace arenascope::tiling {

using LayerIndex = Index<struct LayerTag>;

/// A tensor of the main graph. Only an image, of the shape [1, height, width, channels], can be cut.
struct Image {
    std::int64_t bytes = 0;   ///< In the head of the arena; 0 if it lies elsewhere.
    std::int32_t height = 0;  ///< 0 if it cannot be cut.
    std::int32_t width = 0;
    std::int32_t channels = 0;
    std::int32_t elementBytes = 0;
    bool isInput = false;
    bool isOutput = false;
    LayerIndex producer;
    std::vector<LayerIndex> readers;
};

/// How a layer moves down its input, with the padding of a PAD before it counted in.
struct Window : RowReach {
    std::int32_t left = 0;
    std::int32_t right = 0;
    bool allowsSame = false;  ///< SAME padding gives it the right columns.
    bool allowsPad = false;   ///< Padding counts as zeroes for it, which is not so for a pool.
};

/// An operator, with the PAD that only it reads.
struct Layer {
    struct Input {
        std::int32_t slot = 0;
        TensorIndex tensor;
        bool byRows = false;  ///< Otherwise each strip reads all of it.
    };

    std::optional<RowReach::Kind> kind;  ///< Absent if it cannot be computed in strips.
    OperatorIndex op;
    OperatorIndex foldedPad;
    std::vector<Input> inputs;  ///< These and the outputs are only those in the head.
    std::vector<TensorIndex> outputs;
    Window window;

    bool splitsChannels = false;  ///< It can compute some of its output channels from all of its input.
    bool channelWise = false;     ///< Each output channel follows from the same input channel alone.
    bool keepsItsTurn = false;    ///< It has effects besides its outputs, so no layer may pass it.
    std::int64_t multiplyAdds = 0;
    std::int64_t weightBytes = 0;
};

/// A model's main graph as the tiling search sees it.
struct Network {
    /// `schedule` is the model's, made without an offline plan.
    explicit Network(const Schedule& schedule);

    [[nodiscard]] const Graph& graph() const { return model->graphs[mainGraph]; }
    [[nodiscard]] std::int64_t aligned(std::int64_t bytes) const {
        return (bytes + alignment - 1) & -alignment;
    }

    ModelPtr model;
    IndexedVector<TensorIndex, Image> images;
    IndexedVector<LayerIndex, Layer> layers;
    std::int64_t alignment = 1;  ///< A power of two.
    std::int64_t multiplyAdds = 0;

    /// The device by whose time tilings are weighed: the schedule's, or a Cortex-M4 if that is not measured.
    Device timedDevice;
    std::int64_t instructions = 0;  ///< On that device.
    bool hasEstimate = false;       ///< They hold for the user's device, and no operator is guessed at.
};

}  // namespace arenascope::tiling
