#pragma once

#include "core/base/files.h"

// Files that stand for far more than they take to make.
namespace arenascope::testing {

/// One dense layer whose weights lie after the flatbuffer, in a sparse file.
void writeDenseLayer(const Path& path, std::int32_t inputs, std::int32_t units);

/// A graph that lists the same tensor and the same operator so many times.
std::string crowdedModel(std::int64_t tensors, std::int64_t operators);

/// Graphs nested `depth` deep, each of which calls the next through both branches of an IF.
std::string nestedModel(int depth);

}  // namespace arenascope::testing
