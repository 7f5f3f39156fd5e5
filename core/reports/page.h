#pragma once

#include <string>
#include <vector>

#include "core/base/sentence.h"

namespace arenascope {

// What a report says, apart from how it is typeset. All of it is plain text: each renderer escapes it.

struct PageColumn {
    enum Alignment : std::int8_t { Left, Right };
    std::string heading;
    Alignment alignment = Left;
    bool isCode = false;
};

struct PageLine : Sentence {
    using Sentence::Sentence;
    PageLine(Sentence text, bool isError = false) : Sentence(std::move(text)), isError(isError) {}

    bool isError = false;
    std::size_t codeFrom = npos;  ///< From here on it is a command.
};

struct PageSection {
    std::string heading;
    std::vector<PageColumn> columns;
    std::vector<std::vector<std::string>> rows;
    std::vector<PageLine> lines;  ///< A list, after the table.
    std::string_view anchor;      ///< By which a web page's script finds it; a literal.

    [[nodiscard]] bool empty() const { return rows.empty() && lines.empty(); }
};

struct Page {
    std::string title;
    std::string subtitle;
    std::vector<PageSection> sections;  ///< An empty one is left out.
};

std::string pageAsText(const Page& page);
std::string pageAsMarkdown(const Page& page);
std::string sectionAsHtml(const PageSection& section);

/// Safe between tags and inside a quoted attribute.
std::string htmlEscaped(std::string_view text);

}  // namespace arenascope
