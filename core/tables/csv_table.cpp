#include "core/tables/csv_table.h"

#include <algorithm>
#include <charconv>
#include <fmt/format.h>

#include "core/base/numbers.h"
#include "core/tables/csv_rows.h"

namespace arenascope {
namespace {

constexpr std::int64_t mostTitleLines = 1000;
/// Short rows are filled up, which must not take much more memory than the file does.
constexpr std::size_t mostFieldsPerByte = 8;

std::string columnKey(std::string_view name) {
    std::string key = lowerCase(name);
    std::erase_if(key, [](char letter) { return letter == ' ' || letter == '_' || letter == '-'; });
    return key;
}

std::string_view firstNameIn(std::string_view names) {
    return names.substr(0, names.find('|'));
}

/// The key of the first of these names that is among the fields; empty if none is.
std::string keyAmong(const std::vector<std::string>& fields, std::string_view names) {
    for (; !names.empty(); names.remove_prefix(std::min(firstNameIn(names).size() + 1, names.size()))) {
        if (std::string key = columnKey(firstNameIn(names)); std::ranges::count(fields, key, columnKey) > 0) {
            return key;
        }
    }
    return {};
}

bool hasColumn(const CsvRow& row, std::string_view names) {
    return !keyAmong(row.fields, names).empty();
}

std::string_view csvContent(std::string_view text, const std::string& fileName) {
    require(text.find('\0') == std::string_view::npos, "{}: this is not UTF-8 text; save it as \"CSV UTF-8\"",
            fileName);
    constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
    return text.substr(text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0);
}

struct TableStart {
    char separator = ',';
    CsvRow row;
    CsvRow rowAbove;
    std::int64_t score = 0;
};

/// Of the rows near the top, under each separator, the first that scores highest.
TableStart findTableStart(std::string_view text, const std::function<std::int64_t(const CsvRow&)>& scoreOf,
                          std::int64_t enough) {
    TableStart best;
    for (const char separator : {',', ';', '\t'}) {
        CsvRow above;
        forEachCsvRow(text, separator, [&](const CsvRow& row) {
            const std::int64_t score = scoreOf(row);
            if (score > best.score) {
                best = {separator, row, above, score};
            }
            above = row;
            return score < enough && row.line < mostTitleLines;
        });
    }
    return best;
}

/// First rows with mistyped or missing values are still data, to be reported, and not headers: those that are
/// half numbers, and above them those that are as wide and hold a fraction.
TableStart findFirstNumbers(std::string_view text) {
    bool withUnits = false;
    const auto numbersFound = [&](const CsvRow& row) {
        const std::int64_t numbers = std::ranges::count_if(row.fields, [&](const std::string& field) {
            return looksLikeNumber(field) || (withUnits && splitQuantity(field));
        });
        return 2 * numbers >= std::ssize(row.fields) ? numbers : 0;
    };
    TableStart sound = findTableStart(text, numbersFound, 1);
    // Numbers with units count only in a second look, since a header may name its columns "10 Hz" and "20
    // Hz".
    withUnits = true;
    if (TableStart measured = findTableStart(text, numbersFound, 1);
        sound.score == 0 || (measured.separator != sound.separator && measured.score > sound.score)) {
        sound = std::move(measured);
    }
    const auto isDamagedData = [&](const CsvRow& row) {
        return row.line < sound.row.line && row.fields.size() == sound.row.fields.size() &&
               std::ranges::count(row.fields, DecimalMark::Unknown, decimalMarkOf) < std::ssize(row.fields);
    };
    const TableStart damaged = findTableStart(text, isDamagedData, 1);
    return damaged.score > 0 && damaged.separator == sound.separator ? damaged : sound;
}

bool isBareNumber(const std::string& field) {
    double value = 0;
    const char* end = field.data() + field.size();
    return std::from_chars(field.data(), end, value).ptr == end;
}

/// numpy.savetxt's table: comments aside, it has no other separator, and the first row with a number holds
/// nothing but numbers. A column like "1 234" stays one of numbers with their digits in groups.
std::optional<TableStart> findSpacedNumbers(std::string_view text) {
    TableStart start{' '};
    bool hasOtherSeparator = false;
    bool hasSeveralNumbers = false;
    forEachCsvRow(text, ' ', [&](const CsvRow& row) {
        const bool isComment = row.fields.front().starts_with('#');
        hasOtherSeparator = !isComment && std::ranges::any_of(row.fields, [](const std::string& field) {
            return field.find_first_of(",;\t") != std::string::npos;
        });
        if (start.row.fields.empty()) {
            (isComment || std::ranges::none_of(row.fields, isBareNumber) ? start.rowAbove : start.row) = row;
        }
        hasSeveralNumbers =
            hasSeveralNumbers || (std::ranges::all_of(row.fields, isBareNumber) &&
                                  !looksLikeNumber(fmt::to_string(fmt::join(row.fields, " "))));
        return !hasOtherSeparator && row.line < mostTitleLines;
    });
    const std::vector<std::string>& fields = start.row.fields;
    if (hasOtherSeparator || !hasSeveralNumbers || fields.size() < 2 ||
        !std::ranges::all_of(fields, isBareNumber)) {
        return std::nullopt;
    }
    std::erase(start.rowAbove.fields, "#");
    if (start.rowAbove.fields.size() != fields.size()) {  // Then its words are a title, and name no columns.
        start.rowAbove = {};
    }
    start.score = std::ssize(fields);
    return start;
}

}  // namespace

CsvTable CsvTable::withColumns(std::string_view text, std::string fileName, ColumnNames required) {
    text = csvContent(text, fileName);
    const auto columnsFound = [&](const CsvRow& row) {
        return std::ranges::count_if(required, [&](std::string_view name) { return hasColumn(row, name); });
    };
    std::vector<std::string_view> usualNames(required.size());
    std::ranges::transform(required, usualNames.begin(), firstNameIn);
    TableStart start = findTableStart(text, columnsFound, std::ssize(required));
    require(start.score > 0, "{}: no header with the columns {}, separated by commas, semicolons or tabs",
            fileName, fmt::join(usualNames, ", "));
    for (const std::string_view name : required) {
        require(hasColumn(start.row, name), "{}: line {}: the header has no column '{}'; it needs {}",
                fileName, start.row.line, firstNameIn(name), fmt::join(usualNames, ", "));
    }
    CsvTable table(std::move(fileName));
    table.header_ = std::move(start.row.fields);
    table.readRows(text, start.separator, start.row.line + 1);
    return table;
}

CsvTable CsvTable::ofNumbers(std::string_view text, std::string fileName) {
    text = csvContent(text, fileName);
    const std::optional<TableStart> spaced = findSpacedNumbers(text);
    TableStart start = spaced ? *spaced : findFirstNumbers(text);
    require(start.score > 0, "{}: no row of numbers, separated by commas, semicolons, tabs or spaces",
            fileName);
    CsvTable table(std::move(fileName));
    table.header_.resize(start.row.fields.size());
    if (start.rowAbove.fields.size() >= start.row.fields.size()) {  // The row's last fields may be empty.
        table.header_ = std::move(start.rowAbove.fields);
    }
    table.readRows(text, start.separator, start.row.line);
    return table;
}

void CsvTable::readRows(std::string_view text, char separator, std::int64_t firstLine) {
    const std::int64_t unclosed = forEachCsvRow(text, separator, [&](const CsvRow& row) {
        const bool comment =
            (row.fields.size() == 1 || separator == ' ') && row.fields.front().find_first_of("#`") == 0;
        if (row.line < firstLine || comment || row.fields == header_) {
            return true;
        }
        require(row.fields.size() <= columns(),
                "{}: line {}: {} fields in a table of {} columns; quote a value with '{}' in it", fileName_,
                row.line, row.fields.size(), columns(), separator);
        require(fieldStarts_.size() / mostFieldsPerByte <= text.size(),
                "{}: line {}: most rows are far shorter than the table's {} columns", fileName_, row.line,
                columns());
        lines_.push_back(row.line);
        for (const std::string& field : row.fields) {
            fields_ += field;
            fieldStarts_.push_back(fields_.size());
            if (decimalMark_ == DecimalMark::Unknown && field.find_first_of(".,") != std::string::npos) {
                decimalMark_ = decimalMarkOf(splitQuantity(field).value_or(Quantity{field}).number);
            }
        }
        fieldStarts_.resize(rows() * columns() + 1, fields_.size());
        return true;
    });
    require(unclosed == 0, "{}: line {}: a quotation mark is never closed", fileName_, unclosed);
    // Where commas mark decimals, they do not separate fields.
    if (decimalMark_ == DecimalMark::Unknown && (separator == ',' || separator == ' ')) {
        decimalMark_ = DecimalMark::Point;
    }
}

bool CsvTable::hasHeader() const {
    return !std::ranges::all_of(header_, [](const std::string& name) { return name.empty(); });
}

void CsvTable::takeFirstRowAsHeader() {
    for (std::size_t column = 0; column < columns(); ++column) {
        header_[column] = text(0, column);
    }
    lines_.erase(lines_.begin());
    fieldStarts_.erase(fieldStarts_.begin(), fieldStarts_.begin() + std::ssize(header_));
}

std::optional<std::size_t> CsvTable::findColumn(std::string_view name) const {
    const std::string key = keyAmong(header_, name);
    if (key.empty()) {
        return std::nullopt;
    }
    require(std::ranges::count(header_, key, columnKey) == 1, "{}: two columns are named '{}'; remove one",
            fileName_, firstNameIn(name));
    return std::ranges::find(header_, key, columnKey) - header_.begin();
}

std::size_t CsvTable::column(std::string_view name) const {
    if (const std::optional<std::size_t> found = findColumn(name)) {
        return *found;
    }
    fail("{}: the header has no column '{}'", fileName_, name);
}

std::string_view CsvTable::text(std::size_t row, std::size_t column) const {
    const std::size_t field = row * columns() + column;
    return std::string_view(fields_).substr(fieldStarts_[field],
                                            fieldStarts_[field + 1] - fieldStarts_[field]);
}

double CsvTable::number(std::size_t row, std::size_t column) const {
    return number(row, column, text(row, column));
}

double CsvTable::number(std::size_t row, std::size_t column, std::string_view part) const {
    return within([&] { return placeOf(row, column); },
                  [&] { return parseNumber<double>(plainNumber(part, decimalMark_)); });
}

Bytes CsvTable::size(std::size_t row, std::size_t column) const {
    const std::string_view field = text(row, column);
    const bool hexadecimal = field.starts_with("0x") || field.starts_with("0X");
    const bool digitsOnly = field.find_first_not_of("0123456789") == std::string_view::npos;
    const std::optional<Quantity> quantity = digitsOnly ? std::nullopt : splitQuantity(field);
    if (!hexadecimal && !quantity) {
        return Bytes(wholeNumber(row, column));
    }
    return within([&] { return placeOf(row, column); },
                  [&] {
                      return hexadecimal
                                 ? parseSize(field)
                                 : parseSize(fmt::format("{} {}", plainNumber(quantity->number, decimalMark_),
                                                         quantity->unit));
                  });
}

std::int64_t CsvTable::wholeNumber(std::size_t row, std::size_t column) const {
    return within([&] { return placeOf(row, column); },
                  [&] { return wholeNumberOf(plainNumber(text(row, column), decimalMark_)); });
}

std::string CsvTable::labelOf(std::size_t column) const {
    return header_[column].empty() ? std::to_string(column + 1) : fmt::format("'{}'", header_[column]);
}

std::string CsvTable::placeOf(std::size_t row, std::size_t column) const {
    return fmt::format("{}: line {}, column {}", fileName_, lines_[row], labelOf(column));
}

std::string csvField(std::string_view text) {
    const bool formula = trimmed(text).find_first_of("=+-@") == 0 && !looksLikeNumber(text);
    return csvFieldAsGiven((formula ? "'" : "") + std::string(text));
}

std::string csvFieldAsGiven(std::string_view text) {
    if (text.find_first_of(",;\t\"\r\n") == std::string_view::npos && trimmed(text) == text) {
        return std::string(text);
    }
    std::string quoted = "\"";
    for (const char letter : text) {
        quoted.append(letter == '"' ? 2 : 1, letter);
    }
    return quoted + '"';
}

}  // namespace arenascope
