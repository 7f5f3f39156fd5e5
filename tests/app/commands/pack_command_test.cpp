#include <QTemporaryDir>

#include "tests/support/program.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class PackCommandTest : public QObject {
    Q_OBJECT

    [[nodiscard]] Path fileNamed(const char* name) const { return folder_.filePath(name).toStdString(); }

    [[nodiscard]] ProgramResult pack(std::string_view buffers, const QStringList& flags) const {
        writeFile(fileNamed("in.csv"), buffers);
        return runProgram(QStringList{"pack", "in.csv"} + flags, folder_.path());
    }

    /// First fit needs 5 bytes for it.
    static constexpr std::string_view simple = "id,lower,upper,size\na,0,1,1\nb,0,2,2\nc,1,2,2\n";

    QTemporaryDir folder_;

private slots:
    void writesTheRowsWithTheirOffsets() {
        const ProgramResult result = pack(simple, {"-o", "out.csv"});
        QCOMPARE(result.status, 0);
        VERIFY_CONTAINS(result.output, "proved optimal: it meets the lower bound");
        QCOMPARE(readFile(fileNamed("out.csv")),
                 "id,lower,upper,size,offset\na,0,1,1,2\nb,0,2,2,0\nc,1,2,2,2\n");
    }

    void answersFitsImpossibleOrUndecided() {
        const ProgramResult fits = pack(simple, {"--capacity", "4"});
        QCOMPARE(fits.status, 0);
        VERIFY_CONTAINS(fits.output, "fits");
        const ProgramResult impossible = pack(simple, {"--capacity", "3"});
        QCOMPARE(impossible.status, 1);
        VERIFY_CONTAINS(impossible.output, "impossible");
        const ProgramResult undecided = pack(simple, {"--capacity", "4", "--planner", "first-fit"});
        QCOMPARE(undecided.status, 1);
        VERIFY_CONTAINS(undecided.output, "undecided");
        VERIFY_CONTAINS(undecided.output, "(25 %) above the lower bound");
    }

    void theSearchProvesMoreThanTheBound() {
        const char* pinnedInTheMiddle = "id,lower,upper,size,offset\na,0,1,1,1\nb,0,1,2,\n";
        VERIFY_CONTAINS(pack(pinnedInTheMiddle, {}).output, "the search ruled out anything smaller");
        VERIFY_CONTAINS(pack(pinnedInTheMiddle, {"--capacity", "3"}).output, "impossible: the search");
    }

    void refusesBadUsageAndInput() {
        QCOMPARE(pack(simple, {"-o", "in.csv"}).status, 2);
        QCOMPARE(readFile(fileNamed("in.csv")), simple);
        QCOMPARE(pack(simple, {"-o", "out.png"}).status, 2);
        QCOMPARE(pack(simple, {"--time-limit", "-1"}).status, 2);
        const ProgramResult result = pack("id,lower,upper,size\na,0,1,big\n", {});
        QCOMPARE(result.status, 2);
        VERIFY_CONTAINS(result.errors, "in.csv: line 2, column 'size'");
    }
};

const Suite<PackCommandTest> packCommandTest;

}  // namespace arenascope::testing

#include "pack_command_test.moc"
