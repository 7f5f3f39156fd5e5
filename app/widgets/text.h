#pragma once

#include <QRegularExpression>
#include <QString>
#include <QStringList>
#include <functional>

#include "core/base/bytes.h"

namespace arenascope {

/// Any text from core or from a file, without control characters.
QString qText(std::string_view text);

/// "48.0 KiB".
QString sizeText(Bytes size);

/// The same without a needless ".0", for axes and budgets: "48 KiB".
QString shortSizeText(Bytes size);

/// A mark on an axis whose marks are `tick` apart. All marks of one axis get the same unit: "0 KiB", "16
/// KiB".
QString tickText(Bytes value, Bytes tick);

/// "0x0c000".
QString addressText(Bytes offset);

/// Lines of plain text as rich text, the first in bold: for tool tips and dialogs, which guess at markup.
QString escapedLines(const QStringList& lines);

/// QString::replace, for a replacement that is computed from each match.
QString replaceMatches(const QString& text, const QRegularExpression& pattern,
                       const std::function<QString(const QRegularExpressionMatch&)>& replacement);

}  // namespace arenascope
