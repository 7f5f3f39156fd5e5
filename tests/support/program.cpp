#include "tests/support/program.h"

#include <QCoreApplication>
#include <QProcess>

namespace arenascope::testing {
namespace {

ProgramResult runWithoutDisplay(const QString& program, const QStringList& arguments, const QString& folder) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
        environment.remove(name);
    }
    environment.insert("PATH", QCoreApplication::applicationDirPath() + ":" + environment.value("PATH"));
    QProcess process;
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(folder);
    process.start(program, arguments);
    const bool exited = process.waitForFinished(120'000) && process.exitStatus() == QProcess::NormalExit;
    return {exited ? process.exitCode() : -1, QString::fromUtf8(process.readAllStandardOutput()),
            QString::fromUtf8(process.readAllStandardError())};
}

}  // namespace

Path sourcePath(std::string_view relative) {
    return Path(ARENASCOPE_SOURCE_DIR) / relative;
}

ProgramResult runProgram(const QStringList& arguments, const QString& folder) {
    return runWithoutDisplay(QCoreApplication::applicationDirPath() + "/arenascope", arguments, folder);
}

ProgramResult runShell(const QString& script, const QString& folder) {
    return runWithoutDisplay("bash", {"-c", script}, folder);
}

}  // namespace arenascope::testing
