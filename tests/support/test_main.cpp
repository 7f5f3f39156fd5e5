#include "tests/support/test_main.h"

#include <map>

namespace arenascope::testing {
namespace {

std::map<QString, SuiteFactory>& suites() {
    static std::map<QString, SuiteFactory> byName;
    return byName;
}

}  // namespace

void addSuite(const char* name, SuiteFactory make) {
    suites()[QString(name).section("::", -1)] = make;
}

int runSuites(int argc, char** argv) {
    QStringList arguments(argv, argv + argc);
    const QString wanted = arguments.size() > 1 ? arguments.takeAt(1) : QString();
    int ran = 0;
    int failures = 0;
    for (const auto& [name, make] : suites()) {
        if (wanted.isEmpty() || name == wanted) {
            ++ran;
            failures += QTest::qExec(make().get(), arguments);
        }
    }
    if (ran == 0) {
        qCritical("no test class is named %s", qPrintable(wanted));
    }
    return ran == 0 || failures > 0 ? 1 : 0;
}

}  // namespace arenascope::testing
