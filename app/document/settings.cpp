#include "app/document/settings.h"

#include <QFileInfo>

#include "core/model_file/model_source.h"
#include "core/planning/options/option.h"

namespace arenascope {

std::vector<Path> Settings::recentFiles() const {
    std::vector<Path> paths;
    for (const QString& file : value("recent").toStringList()) {
        if (QFileInfo::exists(QString::fromStdString(fileBehind(file.toStdString()).string()))) {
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

PlanOptions Settings::device() const {
    PlanOptions options;
    for (const Option& option : optionTable()) {
        try {
            for (const QString& text :
                 value(QString::fromStdString("device/" + option.jsonName())).toStringList()) {
                option.set(options, text.toStdString());
            }
        } catch (const InputError&) {
            option.clear(options);  // A damaged setting must not keep the window from opening.
        }
    }
    return {.device = options.device, .budget = options.budget};
}

void Settings::setDevice(const PlanOptions& options) {
    remove("device");
    for (const Option& option : optionTable()) {
        QStringList texts;
        for (const std::string& text : option.values({.device = options.device, .budget = options.budget})) {
            texts << QString::fromStdString(text);
        }
        if (!texts.isEmpty()) {
            setValue(QString::fromStdString("device/" + option.jsonName()), texts);
        }
    }
}

bool Settings::hasFinished(const Path& lesson) const {
    return value("finishedLessons/" + QString::fromStdString(lesson.stem().string())).toBool();
}

void Settings::noteFinished(const Path& lesson) {
    setValue("finishedLessons/" + QString::fromStdString(lesson.stem().string()), true);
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
