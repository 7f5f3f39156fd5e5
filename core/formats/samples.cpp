#include "core/formats/samples.h"

#include <algorithm>
#include <fmt/format.h>
#include <set>

#include "core/base/numbers.h"
#include "core/base/sentence.h"
#include "core/formats/npy.h"
#include "core/tables/csv_table.h"

namespace arenascope {
namespace {

using ColumnList = std::vector<std::size_t>;

/// pandas leaves the name of its index empty, and calls it this once the file has been read back.
bool namesTheIndex(std::string_view name) {
    return name.empty() || name == "Unnamed: 0";
}

/// Without names, pandas numbers the columns from 0.
bool firstRowCountsFrom(const CsvTable& table, std::size_t firstColumn) {
    for (std::size_t column = firstColumn; column < table.columns(); ++column) {
        if (table.text(0, column) != std::to_string(column - firstColumn)) {
            return false;
        }
    }
    return firstColumn < table.columns();
}

bool holdsOnlyBits(const CsvTable& table) {
    for (std::size_t row = 0; row < table.rows(); ++row) {
        for (std::size_t column = 0; column < table.columns(); ++column) {
            if (table.text(row, column) != "0" && table.text(row, column) != "1") {
                return false;
            }
        }
    }
    return true;
}

/// Decides whether a first row of numbers is a header. Gives a remark if it stays a sample but may not be
/// one.
std::string settleHeader(CsvTable& table, const std::string& fileName, std::optional<bool> header) {
    if (table.hasHeader() || header == false) {
        return {};
    }
    if (header == true || (namesTheIndex(table.text(0, 0)) && firstRowCountsFrom(table, 1))) {
        table.takeFirstRowAsHeader();
        return {};
    }
    require(!table.text(0, 0).empty() || table.rows() < 2 || table.text(1, 0).empty(),
            "{}: the field is empty; if this line is a header, give {}", table.placeOf(0, 0),
            mention("header"));
    if (!firstRowCountsFrom(table, 0)) {
        return {};
    }
    // Class numbers often start with 0, and one-hot targets with 0,1.
    require(table.columns() == 1 || holdsOnlyBits(table),
            "{}: line {} counts from 0, so it may be a sample or the header that pandas writes; give {} to "
            "skip it, or {} to train on it",
            fileName, table.lineOf(0), mention("header"), mention("no-header"));
    return sentence("; line {} is a sample (give {} if it is pandas' header)", table.lineOf(0),
                    mention("header"));
}

/// pandas and R save their row numbers as a first column that the header gives no name.
bool numbersTheRows(const CsvTable& table, std::size_t column) {
    if (column > 0 || table.header().back().empty() || !namesTheIndex(table.header().front())) {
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

/// A column of words or dates is no data. One of numbers with a unit may or may not be.
bool holdsNumbers(const CsvTable& table, std::size_t column) {
    std::vector<std::size_t> withUnit;
    std::size_t filled = 0;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        const std::string_view text = table.text(row, column);
        if (looksLikeNumber(text)) {
            return true;
        }
        filled += text.empty() ? 0 : 1;
        if (splitQuantity(text)) {
            withUnit.push_back(row);
        }
    }
    if (2 * withUnit.size() > filled) {
        fail(
            "{}: '{}' is a number with a unit; list the columns to take with {} or {}. If this one is among "
            "them, its unit is dropped",
            table.placeOf(withUnit.front(), column), table.text(withUnit.front(), column), mention("columns"),
            mention("target-columns"));
    }
    return false;
}

ColumnList columnsOfNumbers(const CsvTable& table) {
    ColumnList columns;
    for (std::size_t column = 0; column < table.columns(); ++column) {
        if (holdsNumbers(table, column) && !numbersTheRows(table, column)) {
            columns.push_back(column);
        }
    }
    return columns;
}

std::string columnLabels(const CsvTable& table, const ColumnList& columns) {
    constexpr std::size_t mostListed = 12;
    std::vector<std::string> labels;
    for (std::size_t index = 0; index < columns.size();) {
        // In a long list, neighbours are joined into a range.
        std::size_t last = index;
        while (columns.size() > mostListed && last + 1 < columns.size() &&
               columns[last + 1] == columns[last] + 1) {
            ++last;
        }
        labels.push_back(table.labelOf(columns[index]) +
                         (last > index ? " to " + table.labelOf(columns[last]) : ""));
        index = last + 1;
    }
    return fmt::format("column{} {}", columns.size() == 1 ? "" : "s", fmt::join(labels, ", "));
}

/// A list is read as names if it has only names, so that "0,1" suits pandas' header.
ColumnList chosenColumns(const CsvTable& table, const std::string& fileName, std::string_view list) {
    std::vector<std::string_view> words;
    for (std::size_t start = 0; start <= list.size();) {
        const std::size_t end = std::min(list.find(',', start), list.size());
        words.push_back(trimmed(list.substr(start, end - start)));
        require(!words.back().empty(), "{}: the list of columns '{}' has an empty entry", fileName, list);
        start = end + 1;
    }
    const auto isNumeric = [](std::string_view word) {
        return word.find_first_not_of("0123456789-") == std::string_view::npos;
    };
    const bool allNames = std::ranges::all_of(words, [&](std::string_view word) {
        return isNumeric(word) ? std::ranges::count(table.header(), word) > 0
                               : table.findColumn(word).has_value();
    });
    ColumnList columns;
    for (const std::string_view word : words) {
        if (allNames || !isNumeric(word)) {
            columns.push_back(table.column(word));
            continue;
        }
        const std::size_t dash = word.find('-');
        const auto position = [&](std::string_view text) {
            return within(fileName, [&] { return parseNumber<std::int64_t>(text); });
        };
        const std::int64_t first = position(word.substr(0, dash));
        const std::int64_t last = dash == std::string_view::npos ? first : position(word.substr(dash + 1));
        require(1 <= first && first <= last && std::cmp_less_equal(last, table.columns()),
                "{}: there is no column {}; the table has the columns 1 to {}", fileName, word,
                table.columns());
        for (std::int64_t column = first; column <= last; ++column) {
            columns.push_back(column - 1);
        }
    }
    return columns;
}

/// A column that the user chose may have a unit, if all its rows have the same.
double sampleValue(const CsvTable& table, std::size_t row, std::size_t column, bool chosen) {
    const std::optional<Quantity> first = chosen ? splitQuantity(table.text(0, column)) : std::nullopt;
    if (!first) {
        return table.number(row, column);
    }
    const std::optional<Quantity> quantity = splitQuantity(table.text(row, column));
    if (!quantity || quantity->unit != first->unit) {
        fail("{}: '{}' is not in {}, as the first row is", table.placeOf(row, column),
             table.text(row, column), first->unit);
    }
    return table.number(row, column, quantity->number);
}

}  // namespace

bool isSampleTable(const Path& path) {
    return extensionOf(path) != ".npy" && extensionOf(path) != ".npz";
}

Samples loadSamples(const Path& path, const TableChoices& choices) {
    if (isSampleTable(path)) {
        return parseSampleTable(readFile(path), path.string(), choices);
    }
    require(choices.columns.empty(), "{}: it is no table, so it has no columns to choose", path.string());
    Array array = loadNpy(path);
    std::string taken =
        array.shape.empty()
            ? "one number"
            : fmt::format("{} of {} {}", counted(array.shape[0], "sample"), typeName(array.type),
                          shapeText({array.shape.begin() + 1, array.shape.end()}));
    return {path.string(), std::move(array), std::move(taken)};
}

Samples parseSampleTable(std::string_view text, const std::string& fileName, const TableChoices& choices) {
    CsvTable table = CsvTable::ofNumbers(text, fileName);
    const std::string remark = settleHeader(table, fileName, choices.header);
    require(table.rows() > 0, "{}: it has a header, but no samples", fileName);
    const bool chosen = !choices.columns.empty();
    const ColumnList columns =
        chosen ? chosenColumns(table, fileName, choices.columns) : columnsOfNumbers(table);
    std::vector<double> values;
    values.reserve(table.rows() * columns.size());
    for (std::size_t row = 0; row < table.rows(); ++row) {
        for (const std::size_t column : columns) {
            values.push_back(sampleValue(table, row, column, chosen));
        }
    }
    const std::set<std::size_t> taken(columns.begin(), columns.end());
    ColumnList skipped;
    for (std::size_t column = 0; column < table.columns(); ++column) {
        if (!taken.contains(column)) {
            skipped.push_back(column);
        }
    }
    const Shape shape{static_cast<std::int32_t>(table.rows()), static_cast<std::int32_t>(columns.size())};
    const std::string without = skipped.empty() ? ""
                                                : fmt::format(" (without {}{})", columnLabels(table, skipped),
                                                              chosen ? "" : ": no data");
    return {fileName + without, arrayOf(ElementType::Float64, shape, values),
            fmt::format("{} from line {} on, in {}{}", counted(shape[0], "sample"), table.lineOf(0),
                        columnLabels(table, columns), remark)};
}

}  // namespace arenascope
