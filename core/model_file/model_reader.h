#pragma once

#include "core/ir/model.h"

namespace arenascope {

/// The number of ElementType::UInt4 in a tflite file.
constexpr std::int8_t tfliteUInt4 = 20;

/// Reads a circle or tflite file, a C array of one, or an nnpackage folder. The result has a sound structure
/// (see validateStructure) and the file's own shapes; `inferShapes` checks the operators.
ModelPtr loadModel(const Path& path, FileAccess access = FileAccess::Read);

/// The same for a flatbuffer in memory. `name` stands for the file in messages.
ModelPtr parseModel(SharedData file, const std::string& name);

}  // namespace arenascope
