#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace arenascope {

struct CsvRow {
    std::int64_t line = 0;            ///< Where it starts, from 1.
    std::vector<std::string> fields;  ///< Trimmed, and without empty ones at the end.
};

/// Calls `visit` with each row that is not empty, until it returns false. CsvTable's tokeniser, on libcsv.
/// Returns the line of a row whose quotes are never closed, or else 0.
std::int64_t forEachCsvRow(std::string_view text, char separator,
                           const std::function<bool(const CsvRow&)>& visit);

}  // namespace arenascope
