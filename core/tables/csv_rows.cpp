#include "core/tables/csv_rows.h"

#include <csv.h>
#include <memory>

#include "core/base/text.h"

namespace arenascope {
namespace {

struct PendingCsvRow {
    CsvRow row;
    bool complete = false;
};

void endCsvField(void* field, std::size_t size, void* pending) {
    static_cast<PendingCsvRow*>(pending)->row.fields.emplace_back(
        trimmed({static_cast<const char*>(field), size}));
}

void endCsvRow(int /*terminator*/, void* pending) {
    static_cast<PendingCsvRow*>(pending)->complete = true;
}

/// Cuts the first line off `text`, and returns it without its ending: LF, CRLF or CR.
std::string_view takeLine(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
    return line;
}

}  // namespace

std::int64_t forEachCsvRow(std::string_view text, char separator,
                           const std::function<bool(const CsvRow&)>& visit) {
    csv_parser parser{};
    csv_init(&parser, CSV_REPALL_NL);
    const std::unique_ptr<csv_parser, void (*)(csv_parser*)> cleanup(&parser, csv_free);
    csv_set_delim(&parser, separator);
    csv_set_blk_size(&parser, text.size() / 16 + 128);  // A field grows by this much at a time.
    PendingCsvRow pending{{1, {}}};
    CsvRow& row = pending.row;
    // Fed line by line, since libcsv does not count lines.
    std::int64_t line = 1;
    for (; !text.empty(); ++line) {
        for (const std::string_view piece : {takeLine(text), std::string_view("\n")}) {
            if (csv_parse(&parser, piece.data(), piece.size(), endCsvField, endCsvRow, &pending) !=
                piece.size()) {
                throw std::bad_alloc();
            }
        }
        if (pending.complete) {
            if (separator == ' ') {
                std::erase(row.fields, "");
            }
            while (!row.fields.empty() && row.fields.back().empty()) {
                row.fields.pop_back();
            }
            if (!row.fields.empty() && !visit(row)) {
                return 0;
            }
            row.fields.clear();
            row.line = line + 1;
            pending.complete = false;
        }
    }
    return row.line == line ? 0 : row.line;
}

}  // namespace arenascope
