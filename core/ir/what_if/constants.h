#pragma once

#include "core/ir/model.h"

namespace arenascope::what_if {

/// Changes the constants that operators read. A constant that two operators need in different forms is
/// copied, so references to tensors do not outlive a call.
class Constants {
public:
    Constants(Model& model, GraphIndex graph);

    /// Gives input `slot` another shape. It loses its values, and keeps a scale for each channel if it had
    /// that. Does nothing for an absent input.
    void reshape(Operator& op, std::size_t slot, const Shape& shape);

    /// The same for its type and scales.
    void retype(Operator& op, std::size_t slot, ElementType type, const Quantization& quantization);

    /// Gives new values to an input that holds sizes.
    void setValues(Operator& op, std::size_t slot, const Shape& values);

private:
    void replace(Operator& op, std::size_t slot, Tensor tensor);

    Model& model_;
    Graph& graph_;
    IndexedVector<TensorIndex, std::int32_t> uses_;
};

/// Makes the tensor a constant whose values are not known.
void forgetValues(Tensor& tensor);

}  // namespace arenascope::what_if
