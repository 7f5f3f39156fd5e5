#pragma once

#include "core/ir/model.h"
#include "core/kernels/rows/row_layer.h"

namespace arenascope {

/// The bytes of a tensor and of its reshaped forms, or of a resource variable.
struct RowValue {
    TensorIndex tensor;  ///< Invalid for a variable.
    Bytes size;
    Bytes rowSize;        ///< In which it is made.
    LayerIndex producer;  ///< Invalid for a variable, and for an input that the caller fills.
    bool isOutput = false;

    std::string variable;  ///< Its name.
    /// The constant that a variable starts as; invalid if it starts as zeros.
    GraphIndex initialGraph = mainGraph;
    TensorIndex initial;

    [[nodiscard]] bool isVariable() const { return !tensor.valid(); }
};

/// A graph as layers of the portable kernels. Each layer comes after those that it needs. Reshapes are gone,
/// and so is a PAD that only convolutions read. Its tables point into the model.
struct RowProgram {
    IndexedVector<ValueIndex, RowValue> values;
    IndexedVector<LayerIndex, RowLayer> layers;
    std::vector<ValueIndex> inputs;
    std::vector<ValueIndex> outputs;
};

struct LoweringChoices {
    bool asksForRows = false;  ///< The first layer asks the application for the rows of the one input.
    /// A depthwise convolution of one channel stays one if it makes a multiple of four. Otherwise it becomes
    /// an ordinary convolution.
    bool keepsFourfoldDepthwise = false;
};

/// Throws RuledOut with the operators that no kernel takes, and for a model past the limits.
RowProgram rowProgramOf(const Model& model, GraphIndex entry, LoweringChoices choices);

/// The model with only the entry graph's operators before `past`. Its outputs are all that the rest needs of
/// them.
Model modelBefore(const Model& model, GraphIndex entry, OperatorIndex past);

}  // namespace arenascope
