#pragma once

#include "core/model_file/flat_bytes.h"

namespace arenascope {

/// A large model keeps constants and custom options after its flatbuffer, and finds them by their distance
/// from the start of the file. This corrects those distances for `shift` bytes that are put in front of them.
void shiftFarData(FlatBytes& model, FlatBytes::Position shift);

}  // namespace arenascope
