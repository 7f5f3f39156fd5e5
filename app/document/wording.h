#pragma once

#include <QString>

#include "core/planning/plan.h"

namespace arenascope {

/// Any text from core or from a file, without control characters.
QString qText(std::string_view text);

/// "48.0 KiB".
QString sizeText(Bytes size);

/// The same without a needless ".0", for axes and budgets: "48 KiB".
QString shortSizeText(Bytes size);

/// "0x0c000".
QString addressText(Bytes offset);

/// The step's type, short enough for an axis: "Conv2D", "AvgPool".
QString shortTypeText(const Step& step);

/// "3 – 29", with "start" for a life that begins before the first step.
QString lifeText(const Buffer& buffer);

/// "unknown" for a buffer that is sized at run time.
QString bufferSizeText(const Buffer& buffer);

/// "activation · float32 [1, 32, 32, 16] · 64.0 KiB".
QString bufferSummary(const Plan& plan, BufferId buffer);

/// Lines of plain text as rich text, the first in bold: for tool tips and dialogs, which guess at markup.
QString escapedLines(const QStringList& lines);

}  // namespace arenascope
