#pragma once

#include "core/ir/operands.h"

namespace arenascope {

/// How an output's bytes may relate to an input's.
enum class Sharing : std::int8_t {
    Never,
    View,         ///< The same bytes under another shape.
    Elementwise,  ///< May be written over an input of the same size.
    RowWindow,    ///< Finishes output rows in order, so it may grow into input 0 from below.
    OrderedCopy,  ///< Copies elements of input 0 in one pass, so it may grow into it from below too.
};

/// The forward values that our backward kernel reads, besides constants.
struct BackwardNeeds {
    std::vector<std::size_t> inputs;
    bool output = false;
};

/// What planning knows of an operator.
struct OperatorRule {
    /// Checks ranks, sizes and options, then gives each output's shape. Values of `shapeInputs` come from
    /// Tensor::data or Tensor::foldedValues. It looks at the outputs' own shapes only where the format leaves
    /// no other source.
    std::vector<Shape> (*outputShapes)(const Operands&) = nullptr;

    /// Checks operand counts, types and quantisation; it also runs where `outputShapes` cannot.
    void (*checkTypes)(const Operands&) = nullptr;

    /// Bit N is set if the values of input N are parameters (a shape, axes, paddings), which a kernel reads
    /// when it is prepared.
    std::uint32_t shapeInputs = 0;

    Sharing sharing = Sharing::Never;

    /// Null without a backward kernel. `wanted[N]` says whether the gradient of input N is asked for.
    BackwardNeeds (*backwardNeeds)(const Operands&, const std::vector<bool>& wanted) = nullptr;

    /// Null where it is negligible.
    std::int64_t (*multiplyAdds)(const Operands&) = nullptr;
};

/// Null for an operator that we know nothing of; it still plans, with the file's shapes.
const OperatorRule* ruleFor(OpCode code);

/// The same, but it also knows some custom operators by their names.
const OperatorRule* ruleFor(const Operator& op);

/// How far below input `slot` output 0 must start if the two share bytes; nothing if they never may.
std::optional<Bytes> safeDistance(const Operands& operands, std::size_t slot);

}  // namespace arenascope
