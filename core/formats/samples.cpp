#include "core/formats/samples.h"

#include <fmt/format.h>
#include <set>

#include "core/formats/npy.h"
#include "core/tables/csv_table.h"

namespace arenascope {
namespace {

/// pandas and R save their row numbers as a first column that the header gives no name.
bool numbersTheRows(const CsvTable& table, std::size_t column) {
    const std::string& name = table.header()[column];
    if (column > 0 || table.header().back().empty() || (!name.empty() && name != "Unnamed: 0")) {
        return false;
    }
    std::set<std::string_view> seen;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        const std::string_view text = table.text(row, column);
        if (text.find_first_not_of("0123456789") != std::string_view::npos || !seen.insert(text).second) {
            return false;
        }
    }
    return true;
}

bool holdsANumber(const CsvTable& table, std::size_t column) {
    for (std::size_t row = 0; row < table.rows(); ++row) {
        if (looksLikeNumber(table.text(row, column))) {
            return true;
        }
    }
    return false;
}

}  // namespace

Samples loadSamples(const Path& path) {
    if (const std::string extension = extensionOf(path); extension == ".npy" || extension == ".npz") {
        return {path.string(), loadNpy(path)};
    }
    return parseSampleTable(readFile(path), path.string());
}

Samples parseSampleTable(std::string_view text, const std::string& fileName) {
    const CsvTable table = CsvTable::ofNumbers(text, fileName);
    std::vector<std::size_t> columns;
    std::vector<std::size_t> skipped;
    for (std::size_t column = 0; column < table.columns(); ++column) {
        if (holdsANumber(table, column) && !numbersTheRows(table, column)) {
            columns.push_back(column);
        } else {
            skipped.push_back(column + 1);
        }
    }
    std::vector<double> values;
    values.reserve(table.rows() * columns.size());
    for (std::size_t row = 0; row < table.rows(); ++row) {
        for (const std::size_t column : columns) {
            values.push_back(table.number(row, column));
        }
    }
    const Shape shape{static_cast<std::int32_t>(table.rows()), static_cast<std::int32_t>(columns.size())};
    const std::string name = skipped.empty() ? fileName
                                             : fmt::format("{} (without column {}: no values)", fileName,
                                                           fmt::join(skipped, ", "));
    return {name, arrayOf(ElementType::Float64, shape, values)};
}

}  // namespace arenascope
