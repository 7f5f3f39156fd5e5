#pragma once

#include <optional>

#include "core/ir/operands.h"
#include "core/ir/operators/selection.h"
#include "core/ir/operators/window_geometry.h"
#include "core/kernels/integer_math.h"
#include "core/kernels/loop_nest.h"
#include "core/kernels/rows/row_layer.h"

namespace arenascope {

/// An operator that is to become a layer. What its kernels cannot do is an InputError.
struct Lowering {
    Operands operands;
    std::size_t outputSlot = 0;
    /// The size of the rows in which input 0 is made.
    Bytes inputRowSize;
    /// If a PAD is folded into this convolution: where the PAD's input lies in the convolution's.
    std::vector<AxisRange> unpadded;
    bool keepsFourfoldDepthwise = false;  ///< See LoweringChoices.
    bool keepsLayout = false;  ///< The weights stay as the file has them, since they may be trained.

    /// The first for int8 and the second for float32. It fails unless that input and the output agree in one.
    [[nodiscard]] PortableKernel kernelByType(PortableKernel quantized, PortableKernel real,
                                              std::size_t slot = 0) const;
    /// With the output's zero point and the fused activation.
    [[nodiscard]] KernelSettings outputSettings() const;
    /// A layer whose output rows each come from one row of input 0.
    [[nodiscard]] RowLayer rowByRow(PortableKernel kernel, std::int32_t rows, KernelSettings settings,
                                    std::int32_t slot = 0) const;
};

/// What a generated program can do with an operator.
struct LoweringRule {
    RowLayer (*lower)(const Lowering&) = nullptr;  ///< Null for one that needs no code of its own.
    std::string_view how;                          ///< For `arenascope operators`.

    /// Planning believes some of the file's shapes without proof, and a kernel relies on them.
    [[nodiscard]] RowLayer checkedLayer(const Lowering& lowering) const;
};

/// Nothing for an operator that it refuses.
std::optional<LoweringRule> loweringRuleOf(OpCode code);

/// The first dimension that is not 1, unless that is the last.
std::optional<std::size_t> rowAxisOf(const Shape& shape);
std::int32_t rowCountOf(const Shape& shape);

as_scale scaleOf(const Requantizer& requantizer);

RowLayer lowerConvolution(const Lowering& lowering);
RowLayer lowerTransposedConvolution(const Lowering& lowering);
RowLayer lowerDense(const Lowering& lowering);
RowLayer lowerPool(const Lowering& lowering);
RowLayer lowerResize(const Lowering& lowering);
RowLayer lowerTotal(const Lowering& lowering);
RowLayer lowerSoftmax(const Lowering& lowering);
RowLayer lowerFunction(const Lowering& lowering);
RowLayer lowerCombination(const Lowering& lowering);
RowLayer lowerSelection(const Lowering& lowering);
RowLayer lowerAssembly(const Lowering& lowering);
RowLayer lowerTranspose(const Lowering& lowering);

/// The average of each channel of each image.
RowLayer wholeImageAverage(const Lowering& lowering);
/// Of an operator with bytes for its results, whose other inputs are one constant value each.
RowLayer lookUpLayer(const Lowering& lowering, std::int32_t slot);
/// A copy of the operand in that slot, which has the description of `tensor`.
RowLayer copyingLayer(const Tensor& tensor, std::int32_t slot);

/// Sets the axes and the channels.
void setGeometry(as_layer& fields, const WindowGeometry& geometry);
/// See as_line_at. `origin` holds the start; `inner` are the loops of one row, at least one.
void setLoops(KernelSettings& settings, Loop origin, const Loop& rowLoop, const std::vector<Loop>& inner);
/// Fails on a type or a kind of tensor that no kernel takes.
void requireCompilable(const Tensor& tensor);

/// Through a TRANSPOSE's output in order, with its input at position 0 and the output at position 1.
std::vector<Loop> transposingLoops(const Operands& operands);

}  // namespace arenascope
