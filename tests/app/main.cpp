#include <QApplication>
#include <QTemporaryDir>

#include "tests/support/test_main.h"

int main(int argc, char** argv) {
    // Tests must neither read nor change the user's settings.
    const QTemporaryDir settings;
    qputenv("XDG_CONFIG_HOME", settings.path().toUtf8());
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
    const QApplication application(argc, argv);
    return arenascope::testing::runSuites(argc, argv);
}
