#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "core/base/index.h"
#include "core/ir/tensor.h"

namespace arenascope {

using TensorIndex = Index<struct TensorTag>;
using OperatorIndex = Index<struct OperatorTag>;
using GraphIndex = Index<struct GraphTag>;

/// Named as in the file format. A newer file may hold a code that is not listed.
enum class OpCode : std::int32_t {
#define X(name, code) name = (code),
#include "core/ir/op_codes.inc"
#undef X
};

/// "CONV_2D", or "OPERATOR_300" for an unknown code.
std::string opName(OpCode code);

enum class Padding : std::int8_t { Same, Valid };
enum class Activation : std::int8_t { None, Relu, ReluMinus1To1, Relu6, Tanh, SignBit };

/// The options of all operators side by side. Each operator reads its own; the others keep these defaults.
struct OperatorOptions {
    bool present = false;  ///< The file has an options table of the operator's own kind.
    Activation activation = Activation::None;

    Padding padding = Padding::Same;
    std::int32_t strideHeight = 1;
    std::int32_t strideWidth = 1;
    std::int32_t dilationHeight = 1;
    std::int32_t dilationWidth = 1;
    std::int32_t filterHeight = 1;
    std::int32_t filterWidth = 1;
    std::int32_t depthMultiplier = 1;

    std::int32_t axis = 0;
    std::int32_t count = 0;  ///< Of splits, or of packed or unpacked values.
    std::int32_t batchDims = 0;
    std::int32_t blockSize = 0;
    std::int32_t svdfRank = 0;
    std::int32_t hiddenSize = 0;  ///< The length of a row of BCQ weights.
    std::int32_t ropeMode = 0;    ///< 0 pairs the two halves of a head, as GPT-NeoX does; 1 pairs neighbours.
    std::int8_t weightsFormat = 0;
    bool keepDims = false;                        ///< Also FULLY_CONNECTED's keep_num_dims.
    ElementType biasType = ElementType::Float32;  ///< Int32 asks for narrow sums of int16, with no bias too.
    Shape dims;                                   ///< RESHAPE's new shape; SQUEEZE's dimensions.

    std::int32_t beginMask = 0;
    std::int32_t endMask = 0;
    std::int32_t ellipsisMask = 0;
    std::int32_t newAxisMask = 0;
    std::int32_t shrinkAxisMask = 0;
    bool endIsOffset = false;

    float alpha = 0;
    float beta = 1;
    float epsilon = 0;
    float cellClip = 0;
    float projectionClip = 0;
    bool timeMajor = false;
    bool diagonalRecurrent = false;
    bool returnSequences = false;
    bool transposeLeft = false;
    bool transposeRight = false;
    bool alignCorners = false;
    bool halfPixelCenters = false;
    std::int8_t mirrorMode = 0;  ///< 0 reflects; 1 repeats the edge.
    bool approximate = false;
    bool exclusive = false;  ///< With `reverse`, CUMSUM's.
    bool reverse = false;

    /// IF: then, else. WHILE: condition, body. CALL and CALL_ONCE: the one called.
    GraphIndex firstChild;
    GraphIndex secondChild;
    std::string container;  ///< With `sharedName`, names the variable of a VAR_HANDLE.
    std::string sharedName;

    bool operator==(const OperatorOptions&) const = default;
};

struct Operator {
    OpCode code = OpCode::CUSTOM;
    std::vector<TensorIndex> inputs;  ///< An absent optional operand is an invalid index.
    std::vector<TensorIndex> outputs;
    OperatorOptions options;
    std::vector<TensorIndex> intermediates;
    std::string customName;
    ConstData customOptions;  ///< In the model's file. CustomOptions reads them.

    /// The code's name, or a custom operator's own.
    [[nodiscard]] std::string typeName() const;
    [[nodiscard]] std::vector<GraphIndex> children() const;
};

template <typename Codes = std::initializer_list<OpCode>>
bool isOneOf(OpCode code, const Codes& codes) {
    return std::ranges::find(codes, code) != codes.end();
}

}  // namespace arenascope
