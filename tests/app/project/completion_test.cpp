#include "tests/support/program.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class CompletionTest : public QObject {
    Q_OBJECT

    /// What bash is offered for the last of the words.
    static QString offersFor(const QString& words) {
        const QString script = R"(source completion.bash; COMP_WORDS=(arenascope %1)
            COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _arenascope arenascope; echo "${COMPREPLY[@]}")";
        return runShell(script.arg(words), sourcePath("resources/desktop").c_str()).output.trimmed();
    }

private slots:
    void offersCommandsFlagsAndChoices() {
        QCOMPARE(offersFor("p"), "pack plan");
        QCOMPARE(offersFor("pack --c"), "--capacity");
        QCOMPARE(offersFor("run --che"), "--check");
        QCOMPARE(offersFor("plan --runtime on"), "onert onert-micro");
        QCOMPARE(offersFor("pack --planner o"), "optimal");
    }

    void leavesFileNamesToBash() { QCOMPARE(offersFor("plan -o ''"), ""); }
};

const Suite<CompletionTest> completionTest;

}  // namespace arenascope::testing

#include "completion_test.moc"
