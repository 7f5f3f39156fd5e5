#pragma once

#include "core/planning/schedule.h"

namespace arenascope {

/// The name of the file that the schedule was made for.
const std::string& originName(const Schedule& schedule);

/// The same with its hash, which reads the whole file.
Origin originOf(const Schedule& schedule);

/// Only the name, without its folders, and the hash, of any file or nnpackage.
Origin originOfFile(const Path& path);

/// In lower-case hexadecimal.
std::string sha256Of(ConstData bytes);

/// Of the file that the user has. For several models, of the manifest followed by each model's hash.
std::string sha256Of(const Model& model);

/// Saved with a plan, so that loading can tell whether someone has edited its offsets.
std::string digestOf(const std::vector<Bytes>& offsets);

}  // namespace arenascope
