#pragma once

#include "core/ir/model.h"

namespace arenascope {

/// How a file stores a tensor, where `Tensor` cannot tell an absent field from an empty one.
struct StoredFields {
    bool hasName = true;
    bool hasQuantizationTable = true;
    bool hasEmptySignature = false;
};

/// Those of a well-formed tensor if the model has no file of its own.
StoredFields storedFieldsOf(const Model& model, GraphIndex graph, TensorIndex tensor);

}  // namespace arenascope
