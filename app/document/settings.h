#pragma once

#include <QSettings>

#include "app/widgets/theme.h"
#include "core/base/files.h"

namespace arenascope {

/// What the window remembers between sittings.
class Settings : public QSettings {
public:
    Settings() : QSettings("arenascope", "arenascope") {}

    /// The newest first; only those that still exist.
    [[nodiscard]] std::vector<Path> recentFiles() const;
    void addRecentFile(const Path& path);

    [[nodiscard]] Theme theme() const;
    void setTheme(const Theme& theme);
};

}  // namespace arenascope
