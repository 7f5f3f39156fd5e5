#pragma once

#include "core/ir/model.h"

namespace arenascope {

/// The model file that an nnpackage folder's manifest names.
Path modelInPackage(const Path& folder);

/// The `KEY=value` lines of the config file that the manifest names, if it names one.
std::map<std::string, std::string> configOfPackage(const Path& folder);

/// The file's bytes, or for C or C++ source those of the array in it.
SharedData flatbufferIn(const Path& file);

/// The bytes of the array that `findSourceArray` chooses. Fails if there is none, or it is broken.
std::string parseCArray(std::string_view source);

/// By the file identifier. For any other file the error says what it is, if we can tell, and what to do.
ModelFormat formatOf(ConstData file);

}  // namespace arenascope
