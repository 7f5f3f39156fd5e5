#include "core/formats/samples.h"

#include "core/formats/csv_table.h"
#include "core/formats/npy.h"

namespace arenascope {

Samples loadSamples(const Path& path) {
    if (extensionOf(path) == ".npy") {
        return {path.string(), loadNpy(path)};
    }
    return parseSampleTable(readFile(path), path.string());
}

Samples parseSampleTable(std::string_view text, const std::string& fileName) {
    const CsvTable table = CsvTable::ofNumbers(text, fileName);
    std::vector<double> values;
    values.reserve(table.rows() * table.columns());
    for (std::size_t row = 0; row < table.rows(); ++row) {
        for (std::size_t column = 0; column < table.columns(); ++column) {
            values.push_back(table.number(row, column));
        }
    }
    const Shape shape{static_cast<std::int32_t>(table.rows()), static_cast<std::int32_t>(table.columns())};
    return {fileName, arrayOf(ElementType::Float64, shape, values)};
}

}  // namespace arenascope
