#include "core/reports/html_page.h"

#include <fmt/format.h>

#include "core/base/embedded.h"

namespace arenascope {

std::string pageAsHtml(const Page& page) {
    std::string sections;
    for (const PageSection& section : page.sections) {
        sections += sectionAsHtml(section);
    }
    return fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<style>{2}</style>
<main>
<h1>{0}</h1>
<p>{1}</p>
{3}</main>
</html>
)",
                       htmlEscaped(page.title), htmlEscaped(page.subtitle), embeddedText("report.css"),
                       sections);
}

bool isPageFile(const Path& file) {
    const std::string extension = extensionOf(file);
    return extension == ".html" || extension == ".md" || extension == ".txt";
}

std::string pageFile(const Page& page, const Path& file) {
    const std::string extension = extensionOf(file);
    return extension == ".html" ? pageAsHtml(page)
           : extension == ".md" ? pageAsMarkdown(page)
                                : pageAsText(page);
}

}  // namespace arenascope
