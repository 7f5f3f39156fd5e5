#pragma once

#include <QObject>

namespace arenascope {

/// Rich text keeps the colours that it was made with, so its owner must make it again for a new theme.
class ThemeEvents : public QObject {
    Q_OBJECT

signals:
    void applied();
};

inline ThemeEvents& themeEvents() {
    static ThemeEvents events;
    return events;
}

}  // namespace arenascope
