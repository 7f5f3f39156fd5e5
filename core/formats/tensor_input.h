#pragma once

#include "core/base/files.h"
#include "core/ir/array.h"

namespace arenascope {

/// Bytes ready for an input tensor, and what was done to the file's values to get them.
struct TensorInput {
    std::vector<std::byte> data;
    std::string conversion;  ///< Empty if they were taken as they are.
};

/// Floats for a quantised tensor are quantised. Other types are converted only if that changes no value, or
/// from one float type to another. Dimensions of 1 do not count when the shapes are compared.
TensorInput fitToTensor(Array array, const Tensor& tensor);

/// Reads .npy, or the raw bytes of a .bin or .raw file.
TensorInput loadTensorInput(const Path& path, const Tensor& tensor);

}  // namespace arenascope
