#pragma once

#include "core/ir/operands.h"

// TFLite Micro stores compressed weights in two ways. COMPRESSION_METADATA gives a constant a LookupTable,
// and the kernel that reads the constant unpacks it. A TFLM_DECODE operator turns pairs of constants, the
// packed bits and an "ancillary" tensor with a header and tables, into ordinary tensors.

namespace arenascope {

constexpr std::string_view compressionMetadataName = "COMPRESSION_METADATA";

/// Checks that `packed` holds an index for each element of `tensor`, and that the table has a row for each
/// channel.
void checkLookupTable(const Tensor& tensor, ConstData packed, const LookupTable& table);

/// Writes the plain elements of a constant that has a lookup table.
void unpackLookupTable(const Tensor& tensor, MutableData elements);

/// Does what TFLM_DECODE does for one output. Fails where the bits or the tables end too early.
void decodeWeights(const Tensor& output, ConstData packed, ConstData ancillary, MutableData elements);

}  // namespace arenascope
