#pragma once

#include <set>

#include "core/ir/model.h"

namespace arenascope {

/// A tflite file written anew with only what TFLite Micro reads, and with equal constants and quantisation
/// tables stored once. All indexes stay as they are. Of the metadata it keeps the entries with these names.
/// A file with a part that we cannot copy is refused.
std::string strippedFile(const Model& model, const std::set<std::string, std::less<>>& keptMetadata);

}  // namespace arenascope
