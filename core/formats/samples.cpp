#include "core/formats/samples.h"

#include "core/formats/csv_table.h"
#include "core/formats/npy.h"

namespace arenascope {
namespace {

/// All but those without a single number, such as names or remarks.
std::vector<std::size_t> columnsOfNumbers(const CsvTable& table) {
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < table.columns(); ++column) {
        for (std::size_t row = 0; row < table.rows(); ++row) {
            if (looksLikeNumber(table.text(row, column))) {
                columns.push_back(column);
                break;
            }
        }
    }
    return columns;
}

}  // namespace

Samples loadSamples(const Path& path) {
    if (extensionOf(path) == ".npy") {
        return {path.string(), loadNpy(path)};
    }
    return parseSampleTable(readFile(path), path.string());
}

Samples parseSampleTable(std::string_view text, const std::string& fileName) {
    const CsvTable table = CsvTable::ofNumbers(text, fileName);
    const std::vector<std::size_t> columns = columnsOfNumbers(table);
    std::vector<double> values;
    values.reserve(table.rows() * columns.size());
    for (std::size_t row = 0; row < table.rows(); ++row) {
        for (const std::size_t column : columns) {
            values.push_back(table.number(row, column));
        }
    }
    const Shape shape{static_cast<std::int32_t>(table.rows()), static_cast<std::int32_t>(columns.size())};
    return {fileName, arrayOf(ElementType::Float64, shape, values)};
}

}  // namespace arenascope
