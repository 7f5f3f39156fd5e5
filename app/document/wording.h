#pragma once

#include <QString>

#include "app/widgets/text.h"
#include "core/planning/plan.h"

namespace arenascope {

/// The step's type, short enough for an axis: "Conv2D", "AvgPool".
QString shortTypeText(const Step& step);

/// "3 – 29", with "start" for a life that begins before the first step.
QString lifeText(const Buffer& buffer);

/// "unknown" for a buffer that is sized at run time.
QString bufferSizeText(const Buffer& buffer);

/// "activation · float32 [1, 32, 32, 16] · 64.0 KiB".
QString bufferSummary(const Plan& plan, BufferId buffer);

}  // namespace arenascope
