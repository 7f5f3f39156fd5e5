#pragma once

#include <functional>

#include "core/ir/array.h"
#include "core/ir/operands.h"
#include "core/ir/training_settings.h"

namespace arenascope {

/// The bytes of one forward call, by slot; empty where an operand is absent. Each span has its tensor's exact
/// size, but any address: onert aligns nothing. After a faulty plan the values may be anything, so a kernel
/// checks every index that it reads from them.
struct ForwardCall {
    std::span<const ConstData> inputs;
    std::span<const MutableData> outputs;
    std::span<const MutableData>
        state;              ///< By input slot: writable bytes of an input that the kernel changes.
    MutableData argmax;     ///< If not empty, a max pool leaves an int32 for each output here.
    MutableData workspace;  ///< Aligned to 64; holds nothing between calls.
    MutableData history;    ///< The operator's own, kept between calls; zeros at first.
};

/// Where a backward kernel puts one input's gradient.
struct GradientTarget {
    std::span<float> values;  ///< Empty if it is not wanted.
    bool add = false;         ///< Add to what is there, and do not overwrite it.
};

struct BackwardCall {
    std::span<const ConstData>
        inputs;        ///< Only constants, weights and BackwardNeeds::inputs are sure to be there.
    ConstData output;  ///< There if BackwardNeeds::output.
    ConstData argmax;  ///< If not empty, a max pool reads this in place of its input.
    std::span<const float> outputGradient;
    /// By input slot. For a view or an elementwise operator, one may be the very bytes of `outputGradient`.
    /// Two are the same bytes if an input is repeated: write them in slot order.
    std::span<const GradientTarget> inputGradients;
    TrainedPart part = TrainedPart::All;  ///< With Upper and Lower, input 1's gradient holds those rows only.
    MutableData workspace;
};

/// An operator made ready for fixed shapes. A call allocates nothing.
template <typename Call>
struct Kernel {
    std::function<void(const Call&)> run;
    Bytes workspace{};  ///< Host scratch that `run` needs, outside the arenas.
    Bytes packed{};     ///< Host copies of constants that `run` keeps.
    Bytes history{};    ///< What a streaming operator remembers outside the model's tensors.
};

using ForwardKernel = Kernel<ForwardCall>;
using BackwardKernel = Kernel<BackwardCall>;

/// How to run an operator. The operands have passed their OperatorRule and have final shapes. Tensor::data is
/// set for shape inputs and for constants that never change, which may be packed. Nothing may refer to the
/// operands after preparing. A type that the kernel lacks is an InputError.
struct KernelEntry {
    ForwardKernel (*prepareForward)(const Operands&) = nullptr;
    BackwardKernel (*prepareBackward)(const Operands&) = nullptr;
    std::string_view types;  ///< For `arenascope operators`: "float32, int8".
};

/// Null without a kernel. Control flow and resource variables are Execution's own, and have none.
const KernelEntry* kernelFor(OpCode code);

/// The same, but it also knows some custom operators by their names.
const KernelEntry* kernelFor(const Operator& op);

/// The outputs of an operator whose inputs all have their `data`. Fails if no kernel can run it.
std::vector<Array> resultsOnConstants(const Operands& operands);

}  // namespace arenascope
