#pragma once

#include <QString>

#include "app/widgets/theme.h"

namespace arenascope {

/// Styles Qt's own widgets. A widget picks a variant through its `look` property: see widgets.h.
QString styleSheetOf(const Theme& theme);

}  // namespace arenascope
