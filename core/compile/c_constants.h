#pragma once

#include <map>

#include "core/kernels/rows/row_layer.h"

namespace arenascope {

/// "1.5F", or a macro of math.h.
std::string cFloat(float value);

/// The constant arrays and the layers of a generated program. Equal ones are written once.
class CConstants {
public:
    /// The array's name; `comment` must be safe in a comment.
    std::string addTable(const Table& table, std::string_view kind, std::string_view comment);
    /// Its index in `as_layers`.
    std::size_t addLayer(const KernelSettings& settings, std::string_view comment);

    [[nodiscard]] std::string text() const;

private:
    std::string tables_;
    std::string layers_;
    std::map<std::pair<ElementType, std::string_view>, std::string> tableNames_;  ///< By their bytes.
    std::map<std::string, std::size_t> layerIndexes_;
    std::map<const KernelSettings*, std::size_t> known_;
};

}  // namespace arenascope
