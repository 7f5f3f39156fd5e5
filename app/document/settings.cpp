#include "app/document/settings.h"

#include <QFileInfo>

namespace arenascope {

std::vector<Path> Settings::recentFiles() const {
    std::vector<Path> paths;
    for (const QString& file : value("recent").toStringList()) {
        if (QFileInfo::exists(file)) {
            paths.emplace_back(file.toStdString());
        }
    }
    return paths;
}

void Settings::addRecentFile(const Path& path) {
    constexpr qsizetype mostRecentFiles = 8;
    QStringList files = value("recent").toStringList();
    files.prepend(QString::fromStdString(path.string()));
    files.removeDuplicates();
    setValue("recent", files.mid(0, mostRecentFiles));
}

Theme Settings::theme() const {
    Theme theme = value("dark").toBool() ? darkTheme() : lightTheme();
    theme.scale = std::clamp(value("scale", 1.0).toDouble(), smallestScale, largestScale);
    return theme;
}

void Settings::setTheme(const Theme& theme) {
    setValue("dark", theme.dark);
    setValue("scale", theme.scale);
}

}  // namespace arenascope
