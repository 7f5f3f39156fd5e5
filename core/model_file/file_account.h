#pragma once

#include "core/ir/model.h"
#include "core/model_file/file_layout.h"

namespace arenascope {

/// The bytes of a model's file by their use. They add up to its size. What no known field leads to counts as
/// padding.
using FileAccount = std::map<FileUse, Bytes>;

/// Empty for a file that is far too large for a microcontroller's flash.
FileAccount accountOf(const Model& model);

/// The bytes after the last one that a known field leads to. Empty if they are only padding.
ConstData appendixOf(const Model& model);

}  // namespace arenascope
