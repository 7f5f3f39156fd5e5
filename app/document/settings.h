#pragma once

#include <QSettings>

#include "app/widgets/theme.h"
#include "core/base/files.h"
#include "core/planning/options/plan_options.h"

namespace arenascope {

/// What the window remembers between sittings.
class Settings : public QSettings {
public:
    Settings() : QSettings("arenascope", "arenascope") {}

    /// The newest first; only those that still exist.
    [[nodiscard]] std::vector<Path> recentFiles() const;
    void addRecentFile(const Path& path);

    /// The options of the device and the budget groups. Any that no longer reads is left out.
    [[nodiscard]] PlanOptions device() const;
    void setDevice(const PlanOptions& options);

    /// Empty if there is none.
    [[nodiscard]] Path boardTable() const { return value("boardTable").toString().toStdString(); }
    void setBoardTable(const Path& table) { setValue("boardTable", QString::fromStdString(table.string())); }

    /// For the lessons that come with the program, which are known by their files' names.
    [[nodiscard]] bool hasFinished(const Path& lesson) const;
    void noteFinished(const Path& lesson);

    [[nodiscard]] Theme theme() const;
    void setTheme(const Theme& theme);
};

}  // namespace arenascope
