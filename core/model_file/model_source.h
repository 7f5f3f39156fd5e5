#pragma once

#include "core/ir/model.h"

namespace arenascope {

/// The files that are read for an input: the models of an nnpackage folder, "models.cc" for "models.cc:wake",
/// and otherwise the path itself. There is at least one.
std::vector<Path> filesBehind(const Path& path);

inline Path fileBehind(const Path& path) {
    return filesBehind(path).front();
}

/// The file's bytes, or for C or C++ source those of the model in it. If there are several, the path must say
/// which: "models.cc:wake" by the array's name, or "models.cc:2" by its place among them.
SharedData flatbufferIn(const Path& path, FileAccess access);

struct ArrayChoice {
    Path path;          ///< What to open.
    std::string label;  ///< "models.cc:wake (18,712 bytes)".
};

/// For C or C++ source with several different models, each of them. Empty for any other input.
std::vector<ArrayChoice> modelChoicesIn(const Path& path);

/// The bytes of the one array that `findSourceArrays` finds. Fails if it is broken.
std::string parseCArray(std::string_view source);

/// By the file identifier. For any other file the error says what it is, if we can tell, and what to do.
ModelFormat formatOf(ConstData file);

}  // namespace arenascope
