#include "app/lessons/lesson_text.h"

#include <QMimeDatabase>
#include <QRegularExpression>
#include <md4c-html.h>

#include "app/widgets/text.h"

namespace arenascope {
namespace {

/// Empty unless the file is a picture of a sensible size in the folder. A lesson comes from someone else, so
/// it may not pull other files into a handout.
QString pictureAsUrl(const Path& folder, const Path& name) {
    constexpr std::uintmax_t largestPicture = 4 << 20;
    std::error_code absent;
    const Path file = std::filesystem::canonical(folder / name, absent);
    const Path inside = file.lexically_relative(std::filesystem::canonical(folder / ".", absent));
    if (inside.empty() || *inside.begin() == ".." ||
        std::filesystem::file_size(file, absent) > largestPicture) {
        return {};
    }
    const QByteArray bytes = QByteArray::fromStdString(readFile(file));
    const QString type = QMimeDatabase().mimeTypeForData(bytes).name();
    return type.startsWith("image/") ? QString("data:%1;base64,%2").arg(type, bytes.toBase64()) : QString();
}

}  // namespace

std::string markdownAsHtml(const std::string& markdown, Medium medium) {
    static const QRegularExpression passage(R"(\{(window|paper):\s?((?:[^{}]|\{answer\})*+)\})");
    const std::string chosen =
        replaceMatches(QString::fromStdString(markdown), passage, [&](const QRegularExpressionMatch& match) {
            return (match.captured(1) == "paper") == (medium == Medium::Paper) ? match.captured(2)
                                                                               : QString();
        }).toStdString();
    std::string html;
    const auto append = [](const MD_CHAR* text, MD_SIZE length, void* target) {
        static_cast<std::string*>(target)->append(text, length);
    };
    md_html(chosen.data(), static_cast<MD_SIZE>(chosen.size()), append, &html,
            MD_FLAG_NOHTML | MD_FLAG_TABLES, 0);
    return html;
}

std::string withPictures(const std::string& markdown, const Path& folder) {
    static const QRegularExpression picture(R"(!\[([^\]\n]*)\]\(([^)\n]+)\))");
    return replaceMatches(
               QString::fromStdString(markdown), picture,
               [&](const QRegularExpressionMatch& match) {
                   const QString url = pictureAsUrl(folder, match.captured(2).toStdString());
                   return url.isEmpty()
                              ? QString("(`%1` is no picture of up to 4 MiB in the lesson's folder)")
                                    .arg(match.captured(2))
                              : QString("![%1](%2)").arg(match.captured(1), url);
               })
        .toStdString();
}

}  // namespace arenascope
