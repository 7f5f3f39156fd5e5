#include <QFile>
#include <QRegularExpression>

#include "tests/support/program.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class OperatorsCommandTest : public QObject {
    Q_OBJECT

private slots:
    void listsWhatRunsAndWhatOnlyPlans() {
        const ProgramResult result = runProgram({"operators"});
        QCOMPARE(result.status, 0);
        VERIFY_CONTAINS(result.output, QRegularExpression("\nCONV_2D +yes +overlap +streams +float32"));
        VERIFY_CONTAINS(result.output, QRegularExpression("\nWHILE +- +- +- +all"));
        VERIFY_CONTAINS(result.output, QRegularExpression("\nDENSIFY .* only plans"));
    }

    void theManualEndsWithItsTable() {
        QFile page(sourcePath("docs/operators.md"));
        QVERIFY(page.open(QFile::ReadOnly));
        const QString text = QString::fromUtf8(page.readAll());
        QCOMPARE(text.mid(text.indexOf("| operator |")), runProgram({"operators", "--markdown"}).output);
    }
};

const Suite<OperatorsCommandTest> operatorsCommandTest;

}  // namespace arenascope::testing

#include "operators_command_test.moc"
