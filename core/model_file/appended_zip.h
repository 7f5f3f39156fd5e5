#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model_file/flat_view.h"

namespace arenascope {

/// A zip archive at the end of a model's file, where TensorFlow's metadata tools put labels and vocabularies.
struct AppendedZip {
    FlatView::Position start = 0;  ///< In the bytes that were searched.
    std::vector<std::string> names;
    std::vector<FlatView::Position> offsetFields;  ///< The words that count from the start of the whole file.
    std::uint32_t storedStart = 0;                 ///< What those words take `start` to be.
};

/// Nothing unless the bytes end with a whole archive, or with one and padding.
std::optional<AppendedZip> zipAtEndOf(ConstData bytes);

/// The bytes as they must be at this place of a file: the offsets of an archive in them move along.
std::string appendixAt(std::size_t place, ConstData appendix);

}  // namespace arenascope
