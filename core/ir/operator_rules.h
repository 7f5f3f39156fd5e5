#pragma once

#include "core/base/range.h"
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

    // Sentences for people.
    std::array<std::string_view, 2> whyInputs;  ///< For input 0, and for any other.
    std::string_view whyOutput;
};

/// Which rows of an image's input make which rows of the output. Row r of the output reads the input's rows
/// from (r * stride - top) / factor to (r * stride - top + span - 1) / factor, as far as they exist.
struct RowReach {
    enum Kind : std::int8_t {
        RowWise,    ///< The same row of each input that has rows.
        Windowed,   ///< A convolution or a pool.
        Padding,    ///< It adds rows and columns of zeroes.
        Enlarging,  ///< A resize or a transposed convolution.
    };

    Kind kind = RowWise;
    std::int32_t stride = 1;
    std::int32_t span = 1;
    std::int32_t top = 0;
    std::int32_t factor = 1;

    /// They may lie outside the image.
    [[nodiscard]] constexpr Range rowsRead(Range made) const {
        const Range reach{made.begin * stride - top, (made.end - 1) * stride - top + span};
        return factor == 1 ? reach
                           : Range{(reach.begin - (reach.begin < 0 ? factor - 1 : 0)) / factor,
                                   (reach.end - 1) / factor + 1};
    }
};

/// What an operator does to the last dimension.
enum class ChannelRule : std::int8_t {
    Fixes,     ///< We know of no way to give it other channels.
    Ignores,   ///< It reads only the shape.
    Chooses,   ///< It takes any number of channels, and its weights decide how many it makes.
    Follows,   ///< The output's channels follow from the inputs'.
    Separate,  ///< The same, and each follows from the same channel of the one input alone.
};

/// For an operator whose input 1 holds its weights.
struct WeightRoles {
    std::size_t input = 0;
    std::size_t bias = 2;
    std::int32_t channelAxis = 0;  ///< Of the weights: it runs over the output's channels.
};

/// All that is known of an operator.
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

    /// For an output of four dimensions. Null, or nothing, if its rows cannot be computed one by one.
    std::optional<RowReach> (*rowReach)(const Operands&) = nullptr;

    /// Null for ChannelRule::Fixes.
    ChannelRule (*channels)(const Operands&) = nullptr;

    std::optional<WeightRoles> weights;

    /// A kernel may stop at some input values, such as a divisor of zero.
    bool failsOnSomeValues = false;

    /// Bit N is set if the kernel also writes to input N, as ATTENTION does to its caches.
    std::uint32_t changedInputs = 0;
};

/// Null for an operator that we know nothing of; it still plans, with the file's shapes.
const OperatorRule* ruleFor(OpCode code);

/// The same, but it also knows some custom operators by their names.
const OperatorRule* ruleFor(const Operator& op);

/// Whether the kernel writes to that input, be it a variable or not.
bool changesInput(OpCode code, std::size_t slot);

ChannelRule channelRuleOf(const Operands& operands);

/// How far below input `slot` output 0 must start if the two share bytes; nothing if they never may.
std::optional<Bytes> safeDistance(const Operands& operands, std::size_t slot);

}  // namespace arenascope
