#pragma once

#include <initializer_list>
#include <optional>
#include <vector>

#include "core/base/files.h"
#include "core/tables/number_spelling.h"

namespace arenascope {

/// A table as people save it: UTF-8, separated by commas, semicolons or tabs, perhaps with title lines,
/// comment lines and empty rows. Every row is as wide as the table. Errors name the file, the line and the
/// column.
class CsvTable {
public:
    using ColumnNames = std::initializer_list<std::string_view>;

    /// The header is the first row that has all the `required` columns, given here in lower case. A column
    /// that has several names is given as "id|buffer"; the first of them that the table has counts.
    static CsvTable withColumns(std::string_view text, std::string fileName, ColumnNames required);

    /// The table starts at the first row of numbers. The row above is its header if it is at least as wide.
    /// Plain numbers may also be separated by spaces, as numpy.savetxt writes them.
    static CsvTable ofNumbers(std::string_view text, std::string fileName);

    [[nodiscard]] bool hasHeader() const;

    /// For a table of numbers whose columns have numbers as their names.
    void takeFirstRowAsHeader();

    [[nodiscard]] std::size_t rows() const { return lines_.size(); }
    [[nodiscard]] std::size_t columns() const { return header_.size(); }

    /// As the file spells them; all empty if it has no header.
    [[nodiscard]] const std::vector<std::string>& header() const { return header_; }

    /// Ignores letter case and spaces, and takes `_` and `-` for spaces. Two columns of that name are an
    /// error.
    [[nodiscard]] std::optional<std::size_t> findColumn(std::string_view name) const;
    [[nodiscard]] std::size_t column(std::string_view name) const;

    /// Without the spaces around it.
    [[nodiscard]] std::string_view text(std::size_t row, std::size_t column) const;
    [[nodiscard]] double number(std::size_t row, std::size_t column) const;
    [[nodiscard]] std::int64_t wholeNumber(std::size_t row, std::size_t column) const;

    /// Reads `part` of that field, such as the number before a unit.
    [[nodiscard]] double number(std::size_t row, std::size_t column, std::string_view part) const;

    /// A whole number of bytes, or a size with a unit such as "4 KiB".
    [[nodiscard]] Bytes size(std::size_t row, std::size_t column) const;

    /// The column's name in quotes, or else its position from 1.
    [[nodiscard]] std::string labelOf(std::size_t column) const;

    /// "buffers.csv: line 7, column 'size'", for `within`.
    [[nodiscard]] std::string placeOf(std::size_t row, std::size_t column) const;
    [[nodiscard]] std::int64_t lineOf(std::size_t row) const { return lines_[row]; }

private:
    explicit CsvTable(std::string fileName) : fileName_(std::move(fileName)) {}

    void readRows(std::string_view text, char separator, std::int64_t firstLine);

    std::string fileName_;
    std::vector<std::string> header_;
    std::vector<std::int64_t> lines_;
    std::string fields_;                       ///< All of them, one after another.
    std::vector<std::size_t> fieldStarts_{0};  ///< In `fields_`, and the end of the last.
    DecimalMark decimalMark_ = DecimalMark::Unknown;
};

/// One field of a comma-separated file, quoted if need be. What a spreadsheet would run as a formula, such as
/// `=1+1`, gets an apostrophe in front and so stays text.
std::string csvField(std::string_view text);

/// Only quotes. For handing back fields of the user's own table, which must not change.
std::string csvFieldAsGiven(std::string_view text);

}  // namespace arenascope
