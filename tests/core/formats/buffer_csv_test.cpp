#include "core/formats/buffer_csv.h"

#include "core/planning/placement.h"
#include "tests/support/packing_problems.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class BufferCsvTest : public QObject {
    Q_OBJECT

private slots:
    void theUpperEndIsExcluded() {
        const Problem problem =
            BufferCsv("id,lower,upper,size\na,0,5,8\nb,5,9,8\nnever,3,3,99\n", "b.csv").problem();
        QCOMPARE(bruteForceHeight(problem), 8_B);
    }

    void readsAlignmentsAndPinsAndHandsBackTheRest() {
        const BufferCsv buffers("ID;Offset;lower;upper;size;alignment;note\n007;;0;2;3;8;x,y\n=b;1;1;2;2;;\n",
                                "b.csv");
        QCOMPARE(buffers.withOffsets(place(Planner::Optimal, buffers.problem()).offsets),
                 "ID,Offset,lower,upper,size,alignment,note\n007,8,0,2,3,8,\"x,y\"\n=b,1,1,2,2,,\n");
    }

    void aScheduleHasAStepForEachChange() {
        const BufferCsv buffers("id,lower,upper,size\na,-7,4000000000000,8\nb,5,9000000000000000000,4\n",
                                "in/b.csv");
        const PlanPtr plan = placeSchedule(buffers.schedule());
        QCOMPARE(plan->schedule.steps.size(), 3U);
        QCOMPARE(plan->schedule.buffers[BufferId(0)].last, StepIndex(1));
        QCOMPARE(plan->schedule.origin.name, "b.csv");
        QCOMPARE(plan->totalBytes, 12_B);
        QVERIFY(!plan->hasErrors());
        QCOMPARE(placeSchedule(BufferCsv("id,lower,upper,size\n", "b.csv").schedule())->totalBytes, 0_B);
    }

    void refusesBadRows() {
        const std::vector<std::pair<std::string, const char*>> cases{
            {"a,5,4,1", "b.csv: line 2, column 'upper': the buffer ends at 4"},
            {"a,0,1,-1", "column 'size': -1 is out of range"},
            {"a,0,1,1,0", "column 'alignment': 0 is out of range"},
            {"a,0,1,1,4,6", "6 is no multiple of the alignment"},
            {"a,0,1,2\nb,1,2,3\nTotal,1,3,5", "line 4, column 'id': this looks like a row of totals"},
            {",0,1,1", "the buffer has no id"},
            {"a,0,1,1\na,1,2,1", "'a' is already the id on line 2"},
            {"a,0,2,4,,0\nb,1,2,4,,3", "line 3: the buffer collides with the one on line 2 at time 1"}};
        for (const auto& one : cases) {
            const std::string text = "id,lower,upper,size,alignment,offset\n" + one.first;
            VERIFY_CONTAINS(errorOf([&] { return BufferCsv(text, "b.csv").problem(); }), one.second);
        }
    }
};

const Suite<BufferCsvTest> bufferCsvTest;

}  // namespace arenascope::testing

#include "buffer_csv_test.moc"
