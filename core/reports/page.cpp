#include "core/reports/page.h"

#include <algorithm>
#include <fmt/format.h>

#include "core/formats/json/json_writer.h"

namespace arenascope {
namespace {

std::vector<std::string> headingsOf(const PageSection& section) {
    std::vector<std::string> headings;
    headings.reserve(section.columns.size());
    for (const PageColumn& column : section.columns) {
        headings.push_back(column.heading);
    }
    return headings;
}

std::string tableAsText(const PageSection& section) {
    auto rows = section.rows;
    rows.insert(rows.begin(), headingsOf(section));
    std::vector<std::size_t> widths(section.columns.size());
    for (auto& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            row[column] = printable(validUtf8(row[column]));
            widths[column] = std::max(widths[column], row[column].size());
        }
    }
    std::string text;
    for (const auto& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            text += section.columns[column].alignment == PageColumn::Right
                        ? fmt::format("  {:>{}}", row[column], widths[column])
                        : fmt::format("  {:<{}}", row[column], widths[column]);
        }
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

/// In a pull-request comment, a name must not become markup, a link, a formula or a mention.
std::string markdownEscaped(std::string_view text) {
    const std::string plain = printable(validUtf8(text));
    const auto inWord = [&](std::size_t at) {
        return at < plain.size() && std::isalnum(static_cast<unsigned char>(plain[at])) != 0;
    };
    std::string escaped;
    for (std::size_t at = 0; at < plain.size(); ++at) {
        const char letter = plain[at];
        if (letter == '<' || letter == '>' || letter == '&') {
            escaped += htmlEscaped({&letter, 1});
        } else if (letter == '@') {
            escaped += "@&#8203;";
        } else if (letter == '_' && inWord(at - 1) && inWord(at + 1)) {
            escaped += letter;
        } else {
            escaped += std::string_view("\\`*_[]|#~$").find(letter) == std::string_view::npos ? "" : "\\";
            escaped += letter;
        }
    }
    return escaped;
}

using Escape = std::string (*)(std::string_view);

/// Markdown takes this element too, and unlike backticks it lets a name be escaped.
std::string withCode(std::string_view text, std::size_t codeFrom, Escape escaped) {
    return codeFrom >= text.size() ? escaped(text)
                                   : fmt::format("{}<code>{}</code>", escaped(text.substr(0, codeFrom)),
                                                 escaped(text.substr(codeFrom)));
}

std::string cellText(const PageColumn& column, const std::string& cell, Escape escaped) {
    return withCode(cell, column.isCode && cell != column.heading ? 0 : cell.size(), escaped);
}

std::string markdownRow(const PageSection& section, const std::vector<std::string>& cells) {
    std::string row = "|";
    for (std::size_t column = 0; column < cells.size(); ++column) {
        row += fmt::format(" {} |", cellText(section.columns[column], cells[column], markdownEscaped));
    }
    return row + '\n';
}

std::string tableAsMarkdown(const PageSection& section) {
    std::string text = "\n" + markdownRow(section, headingsOf(section)) + "|";
    for (const PageColumn& column : section.columns) {
        text += column.alignment == PageColumn::Right ? " ---: |" : " --- |";
    }
    text += '\n';
    for (const auto& row : section.rows) {
        text += markdownRow(section, row);
    }
    return text;
}

/// On a phone such a table is shown as a list, in which each cell repeats its heading.
bool isWide(const PageSection& section) {
    return section.columns.size() > 3;
}

std::string htmlRow(const PageSection& section, const std::vector<std::string>& cells, std::string_view tag) {
    std::string row = "<tr>";
    for (std::size_t column = 0; column < cells.size(); ++column) {
        const bool right = section.columns[column].alignment == PageColumn::Right;
        const std::string heading =
            isWide(section)
                ? fmt::format(R"( data-heading="{}")", htmlEscaped(section.columns[column].heading))
                : "";
        row += fmt::format("<{0}{1}{2}>{3}</{0}>", tag, right ? " class=\"number\"" : "", heading,
                           cellText(section.columns[column], cells[column], htmlEscaped));
    }
    return row + "</tr>\n";
}

}  // namespace

std::string pageAsText(const Page& page) {
    std::string text =
        page.title.empty() ? "" : fmt::format("{}: {}\n", printable(page.title), printable(page.subtitle));
    for (const PageSection& section : page.sections) {
        if (section.empty()) {
            continue;
        }
        text += fmt::format("\n{}\n{}", printable(section.heading),
                            section.rows.empty() ? "" : tableAsText(section));
        for (const std::string& line : section.lines) {
            text += fmt::format("  - {}\n", printable(line));
        }
    }
    return text;
}

std::string pageAsMarkdown(const Page& page) {
    std::string text =
        fmt::format("## {}\n\n{}\n", markdownEscaped(page.title), markdownEscaped(page.subtitle));
    for (const PageSection& section : page.sections) {
        if (section.empty()) {
            continue;
        }
        text += fmt::format("\n### {}\n{}{}", markdownEscaped(section.heading),
                            section.rows.empty() ? "" : tableAsMarkdown(section),
                            section.lines.empty() ? "" : "\n");
        for (const PageLine& line : section.lines) {
            text += fmt::format("- {}\n", withCode(line, line.codeFrom, markdownEscaped));
        }
    }
    return text;
}

std::string sectionAsHtml(const PageSection& section) {
    if (section.empty()) {
        return {};
    }
    std::string html = fmt::format("<section{}>\n<h2>{}</h2>\n",
                                   section.anchor.empty() ? "" : fmt::format(R"( id="{}")", section.anchor),
                                   htmlEscaped(section.heading));
    if (!section.rows.empty()) {
        html += (isWide(section) ? "<table class=\"wide\">\n" : "<table>\n") +
                htmlRow(section, headingsOf(section), "th");
        for (const auto& row : section.rows) {
            html += htmlRow(section, row, "td");
        }
        html += "</table>\n";
    }
    if (!section.lines.empty()) {
        html += "<ul>\n";
        for (const PageLine& line : section.lines) {
            html += fmt::format("<li>{}</li>\n", withCode(line, line.codeFrom, htmlEscaped));
        }
        html += "</ul>\n";
    }
    return html + "</section>\n";
}

std::string htmlEscaped(std::string_view text) {
    std::string escaped;
    for (const char letter : printable(validUtf8(text))) {
        switch (letter) {
            case '<': escaped += "&lt;"; break;
            case '>': escaped += "&gt;"; break;
            case '&': escaped += "&amp;"; break;
            case '"': escaped += "&quot;"; break;
            default: escaped += letter;
        }
    }
    return escaped;
}

}  // namespace arenascope
