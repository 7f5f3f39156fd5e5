#include <random>
#include <set>

#include "core/formats/buffer_csv.h"
#include "core/planning/planners/geometry.h"
#include "core/planning/planners/shared_placement.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class BufferGapsTest : public QObject {
    Q_OBJECT

    static Bytes packed(const std::string& text) {
        const BufferCsv buffers(text, "list.csv");
        const Problem problem = buffers.problem();
        const Placement placement = place(Planner::Optimal, problem);
        return planners::heightOf(problem, placement.offsets);
    }

private slots:
    void aBufferLiesInAnothersGap() {
        const std::string header = "id,lower,upper,size,gaps\n";
        QCOMPARE(packed(header + "a,0,9,8,1-3 5-8\nb,1,3,8,\nc,5,8,6,\n"), 8_B);
        QCOMPARE(packed(header + "a,0,9,8,1-3\nb,1,4,8,\n"), 16_B);
        QCOMPARE(packed(header + "a,0,9,8,1-3@0:2\nb,1,3,6,\n"), 8_B);
        QCOMPARE(packed(header + "a,0,9,8,1-3@5:8\nb,1,3,6,\n"), 9_B);
    }

    /// Two strips are tied into a whole, and a third item can use the place of the strip that dies first.
    void tiedItemsMoveTogetherAndFreeTheirBytesOneByOne() {
        const auto problemOf = [](const char* rows) {
            return BufferCsv(fmt::format("id,lower,upper,size\n{}", rows), "list.csv").problem();
        };
        Problem problem = problemOf("whole,0,2,16\nlow,1,3,8\nhigh,1,6,8\nlater,4,6,8\n");
        QCOMPARE(planners::heightOf(problem, place(Planner::Optimal, problem).offsets), 32_B);
        problem.ties = {{ItemIndex(1), ItemIndex(0), 0_B}, {ItemIndex(2), ItemIndex(0), 8_B}};
        QCOMPARE(place(Planner::Optimal, problem).offsets, (planners::ItemOffsets{0_B, 0_B, 8_B, 0_B}));
    }

    void pinsAreCheckedWithTheirGaps() {
        const std::string first = "id,lower,upper,size,gaps,offset\na,0,9,8,1-3@0:2,0\n";
        QCOMPARE(packed(first + "b,1,3,6,,2\nc,0,9,1,,\n"), 9_B);
        VERIFY_CONTAINS(errorOf([&] { packed(first + "b,1,3,6,,1\n"); }),
                        "line 3: the buffer collides with the one on line 2 at time 1");
        VERIFY_CONTAINS(errorOf([&] { packed(first + "b,1,4,6,,2\n"); }), "at time 3");
    }

    void olderListsIncludeTheirEnds() {
        QCOMPARE(packed("buffer_id,begin,end,size\na,0,3,4\nb,3,3,4\n"), 8_B);
        QCOMPARE(packed("Buffer;Start;End;Size;Hint;Gaps\na;0;9;4;-1;2-5\nb;2;5;4;0;\n"), 4_B);
        QCOMPARE(packed("id,lower,upper,size,end\na,0,3,4,9\nb,3,4,4,9\n"), 4_B);
    }

    void sizesMayHaveUnits() {
        QCOMPARE(packed("id;lower;upper;size\na;0;1;1,5 KiB\nb;0;1;2kB\nc;0;1;0x10\nd;0;1;7 B\n"),
                 Bytes(1536 + 2000 + 16 + 7));
        VERIFY_CONTAINS(errorOf([] { packed("id,lower,upper,size\na,0,1,4 hPa\n"); }),
                        "line 2, column 'size'");
    }

    void refusesGapsThatMakeNoSense() {
        for (const char* gaps : {"3", "5-3", "8-11", "1-4 3-5", "1-2@0:9", "1-2@3", "x-y"}) {
            VERIFY_CONTAINS(
                errorOf([&] { packed(fmt::format("id,lower,upper,size,gaps\na,0,9,8,{}\n", gaps)); }),
                "line 2, column 'gaps'");
        }
    }

    void noByteHasTwoOwnersAtAnyTime() {
        std::mt19937 random(5);
        for (int round = 0; round < 8; ++round) {
            std::string text = "id,lower,upper,size,alignment,gaps\n";
            for (int row = 0; row < 8; ++row) {
                const auto lower = random() % 6;
                text += fmt::format("{},{},{},{},{},{}-{}{}\n", row, lower, lower + 6, 4 + random() % 9,
                                    1 + random() % 3, lower + random() % 3, lower + 3 + random() % 4,
                                    row % 2 == 0 ? "@1:3" : "");
            }
            const BufferCsv buffers(text, "list.csv");
            const Problem problem = buffers.problem();
            const auto offsets = place(Planner::Optimal, problem).offsets;
            std::set<std::pair<std::int64_t, std::int64_t>> owned;
            for (const ItemIndex item : offsets.indexes()) {
                QCOMPARE(alignUp(offsets[item], problem.items[item].alignment), offsets[item]);
                for (const Stay& stay : problem.stays[item]) {
                    for (std::int64_t time = stay.lower; time < stay.upper; ++time) {
                        for (Bytes byte = stay.first; byte < stay.past; byte += 1_B) {
                            QVERIFY2(owned.emplace(time, (offsets[item] + byte).value).second, text.c_str());
                        }
                    }
                }
            }
            QCOMPARE_GE(planners::heightOf(problem, offsets), planners::lowerBoundWithGaps(problem));
        }
    }
};

const Suite<BufferGapsTest> bufferGapsTest;

}  // namespace arenascope::testing

#include "buffer_gaps_test.moc"
