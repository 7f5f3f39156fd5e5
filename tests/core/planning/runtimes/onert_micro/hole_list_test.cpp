#include "core/planning/runtimes/onert_micro/hole_list.h"

#include <numeric>
#include <random>

#include "tests/support/test_main.h"

namespace arenascope::testing {

class HoleListTest : public QObject {
    Q_OBJECT

private slots:
    void findsWhatASearchThroughEveryByteFinds() {
        // Enough single bytes to fill several groups, before they join into one hole.
        std::vector<int> addresses(6000);
        std::iota(addresses.begin(), addresses.end(), 0);
        std::mt19937 random(1);
        std::shuffle(addresses.begin(), addresses.end(), random);
        std::string heap(addresses.size(), '#');
        onert_micro::HoleList holes;
        for (const int address : addresses) {
            holes.add({Bytes(address), 1_B});
            heap[address] = ' ';
            const std::size_t size = 1 + random() % 12;
            const std::size_t expected = heap.find(std::string(size, ' '));
            const auto found = holes.lowestOfAtLeast(Bytes(size)).found;
            QCOMPARE(found ? holes.at(*found).start.count() : std::string::npos, expected);
        }
        QCOMPARE(holes.at(*holes.highest()).size, Bytes(heap.size()));
    }
};

const Suite<HoleListTest> holeListTest;

}  // namespace arenascope::testing

#include "hole_list_test.moc"
