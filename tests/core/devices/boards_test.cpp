#include "core/devices/boards.h"

#include <QTemporaryDir>

#include "tests/support/test_main.h"

namespace arenascope::testing {

class BoardsTest : public QObject {
    Q_OBJECT

private slots:
    void readsCpusAndBanksAsPeopleWriteThem() {
        const std::vector<Board> boards = parseBoards(
            "name,ram,CPU,banks\na,64k,M0+,\nb,1M,Cortex-M7,dtcm=64 KiB; sram=1 MiB\nc,8k,Z80,\n", "b.csv");
        QCOMPARE(boards[0].cpu, Cpu::CortexM0Plus);
        QCOMPARE(boards[1].cpu, Cpu::CortexM7);
        QVERIFY((boards[1].banks == std::vector<Bank>{{"dtcm", 65536_B}, {"sram", 1048576_B}}));
        VERIFY_CONTAINS(QString::fromStdString(boards[2].problem), "Z80");
    }

    void findsABoardHoweverItIsSpelled() {
        const std::vector<Board> boards = knownBoards();
        QCOMPARE(boardNamed(boards, "NUCLEO_F746ZG").banks.front(), (Bank{"dtcm", 65536_B}));
        QCOMPARE(boardNamed(boards, "Raspberry Pi Pico").flash, 2097152_B);
        VERIFY_CONTAINS(errorOf([&] { boardNamed(boards, "toaster"); }), "nucleo-f401re");
    }

    void givesEachBuiltInBoardACpuAndItsLargestBankAsRam() {
        for (const Board& board : builtInBoards()) {
            QVERIFY2(board.cpu && board.problem.empty(), board.name.c_str());
            QVERIFY2(board.banks.empty() ||
                         std::ranges::max(board.banks, {}, &Bank::capacity).capacity == board.ram,
                     board.name.c_str());
            QVERIFY2(board.flash.has_value() == usualDevice(*board.cpu).isMicrocontroller,
                     board.name.c_str());
        }
    }

    void letsTheUsersTableAddAndReplace() {
        const QTemporaryDir folder;
        const Path table = folder.filePath("boards.csv").toStdString();
        writeFile(table, "Our boards\n\nName;Flash;RAM\nsensor;;48k\nesp32;16 MiB;110 KiB\n");
        const std::vector<Board> boards = knownBoards(table);
        QCOMPARE(boards.size(), knownBoards().size() + 1);
        QCOMPARE(boardNamed(boards, "sensor").ram, 49152_B);
        QVERIFY(!boardNamed(boards, "sensor").flash);
        QCOMPARE(boardNamed(boards, "esp32").ram, 112640_B);
    }

    void namesThePlaceOfAMistake() {
        VERIFY_CONTAINS(errorOf([] { parseBoards("name,ram\na,lots\n", "b.csv"); }),
                        "b.csv: line 2, column 'ram'");
        VERIFY_CONTAINS(errorOf([] { parseBoards("name,ram\na,1k\nA,2k\n", "b.csv"); }),
                        "is in line 2 already");
        VERIFY_CONTAINS(errorOf([] { parseBoards("name,ram\n,1k\n", "b.csv"); }), "no name");
    }
};

const Suite<BoardsTest> boardsTest;

}  // namespace arenascope::testing

#include "boards_test.moc"
