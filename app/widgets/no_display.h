#pragma once

#include <QLoggingCategory>

namespace arenascope {

/// Call it before making an application that only paints into files.
inline void useNoDisplay() {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    QLoggingCategory::setFilterRules("default.warning=false");  // About the desktop that is not there.
}

}  // namespace arenascope
