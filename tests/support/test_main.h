#pragma once

#include <QObject>
#include <QTest>
#include <memory>

#include "core/base/error.h"

namespace arenascope::testing {

/// Adds a Qt Test class to its test program: `const Suite<SizesTest> sizesTest;` after the class.
using SuiteFactory = std::unique_ptr<QObject> (*)();
void addSuite(const char* name, SuiteFactory make);

template <typename Test>
struct Suite {
    Suite() {
        addSuite(Test::staticMetaObject.className(),
                 []() -> std::unique_ptr<QObject> { return std::make_unique<Test>(); });
    }
};

/// Runs the class that the first argument names, or all. Later arguments go to Qt Test.
int runSuites(int argc, char** argv);

/// The message of the error that `work` throws; empty if it throws none.
template <typename Error = InputError, typename Work>
QString errorOf(Work&& work) {
    try {
        work();
    } catch (const Error& error) {
        return QString::fromUtf8(error.what());
    }
    return {};
}

/// Empty if `part` is in `whole`.
template <typename Part>
QString failureToContain(const QString& whole, const Part& part) {
    return whole.contains(part) ? QString() : "got: " + whole;
}

}  // namespace arenascope::testing

/// Fails with the text that `failure` gives, unless that is empty.
#define VERIFY_NO(failure)                                        \
    do {                                                          \
        const QString failureText = (failure);                    \
        QVERIFY2(failureText.isEmpty(), qPrintable(failureText)); \
    } while (false)

#define VERIFY_CONTAINS(text, part) VERIFY_NO(arenascope::testing::failureToContain(text, part))
