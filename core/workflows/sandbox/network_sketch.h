#pragma once

#include "core/base/names.h"
#include "core/ir/model.h"

namespace arenascope {

enum class LayerKind : std::int8_t {
    Input,
    Conv,
    Depthwise,
    Pool,
    Dense,
    Flatten,
    Mean,
    Softmax,
    Add,
    Concat
};

constexpr auto namesOf(LayerKind /*tag*/) {
    return Names{"input",   "conv", "depthwise", "pool", "dense",
                 "flatten", "mean", "softmax",   "add",  "concat"};
}

struct SketchLayer {
    std::string name;  ///< Also that of the tensor which it writes.
    LayerKind kind = LayerKind::Input;
    std::vector<std::string> inputs;
    std::int32_t channels = 0;  ///< 0 if they follow from its inputs.
    std::int32_t kernel = 3;
    std::int32_t stride = 1;
    Activation activation = Activation::None;

    [[nodiscard]] bool reads(const std::string& layer) const { return std::ranges::count(inputs, layer) > 0; }
};

/// A small network that is being edited. It has no weights: those are drawn when it becomes a model.
struct NetworkSketch {
    static constexpr std::int32_t mostLayers = 200;
    static constexpr std::int32_t mostChannels = 1024;
    static constexpr std::int32_t longestSide = 512;

    std::int32_t height = 16;
    std::int32_t width = 16;
    std::vector<SketchLayer> layers;  ///< The input, and then the others in the order in which they run.

    /// These fail if there is no such layer.
    [[nodiscard]] std::ptrdiff_t positionOf(const std::string& name) const;
    [[nodiscard]] const SketchLayer& operator[](const std::string& name) const {
        return layers[positionOf(name)];
    }
    [[nodiscard]] SketchLayer& operator[](const std::string& name) { return layers[positionOf(name)]; }

    [[nodiscard]] bool has(const std::string& name) const {
        return std::ranges::count(layers, name, &SketchLayer::name) > 0;
    }
    [[nodiscard]] bool isRead(const std::string& name) const;
};

/// A chain of a few layers, to start from.
NetworkSketch smallNetwork();

/// A float32 circle model, whose outputs are the layers that nothing reads. The error for layers that do not
/// go together names them.
ModelPtr modelOf(const NetworkSketch& network, const std::string& fileName);

/// The layers of a model that has only what a sketch can hold. Any other is refused.
NetworkSketch networkSketchOf(const Model& model);

/// Of the tensor that a layer writes, in the model of its sketch.
Shape shapeOfLayer(const Model& model, const std::string& name);

}  // namespace arenascope
