#include "app/widgets/text.h"

#include "core/base/text.h"

namespace arenascope {

QString qText(std::string_view text) {
    return QString::fromStdString(printable(text));
}

QString sizeText(Bytes size) {
    return QString::fromStdString(roundedSize(size));
}

QString shortSizeText(Bytes size) {
    return sizeText(size).replace(".00 ", " ").replace(".0 ", " ");
}

QString tickText(Bytes value, Bytes tick) {
    // The largest unit in which a tick is at least a half.
    for (const auto& [shift, unit] : {std::pair(30, "GiB"), std::pair(20, "MiB"), std::pair(10, "KiB")}) {
        if (const std::int64_t half = std::int64_t{1} << (shift - 1); tick.value >= half) {
            const std::int64_t halves = value.value / half;
            return qText(
                fmt::format("{}{} {}", groupedDigits(halves / 2), halves % 2 == 0 ? "" : ".5", unit));
        }
    }
    return qText(groupedDigits(value.value)) + " B";
}

QString addressText(Bytes offset) {
    return QString::fromStdString(fmt::format("0x{:05x}", offset.value));
}

QString escapedLines(const QStringList& lines) {
    QStringList escaped;
    for (const QString& line : lines) {
        if (!line.isEmpty()) {
            escaped << (escaped.isEmpty() ? "<b>" + line.toHtmlEscaped() + "</b>" : line.toHtmlEscaped());
        }
    }
    return escaped.isEmpty() ? QString() : "<qt>" + escaped.join("<br>") + "</qt>";
}

QString replaceMatches(const QString& text, const QRegularExpression& pattern,
                       const std::function<QString(const QRegularExpressionMatch&)>& replacement) {
    QString result;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : pattern.globalMatch(text)) {
        result += text.mid(done, match.capturedStart() - done) + replacement(match);
        done = match.capturedEnd();
    }
    return result + text.mid(done);
}

}  // namespace arenascope
