#pragma once

#include "core/ir/model.h"

namespace arenascope {

/// An operator with the descriptions of its tensors: all that a rule or a kernel may know of the model.
struct Operands {
    const Operator* op = nullptr;
    std::vector<const Tensor*> inputs;  ///< Null where an optional one is absent.
    std::vector<const Tensor*> outputs;
    std::vector<const Tensor*> intermediates;  ///< They hold no values, only an integer LSTM's inner scales.

    [[nodiscard]] const OperatorOptions& options() const { return op->options; }
    [[nodiscard]] bool hasInput(std::size_t slot) const {
        return slot < inputs.size() && inputs[slot] != nullptr;
    }

    /// These fail if the operand is absent.
    [[nodiscard]] const Tensor& input(std::size_t slot = 0) const;
    [[nodiscard]] const Tensor& output(std::size_t slot = 0) const;
};

Operands operandsOf(const Graph& graph, const Operator& op);

}  // namespace arenascope
