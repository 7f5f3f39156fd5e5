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

}  // namespace arenascope
