#include "core/planning/runtimes/hash_order.h"

#include <random>
#include <unordered_set>

#include "core/ir/operator.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class HashOrderTest : public QObject {
    Q_OBJECT

    static std::vector<int> keysOf(const HashOrder<TensorIndex>& table) {
        std::vector<int> keys(table.size());
        std::ranges::transform(table, keys.begin(), &TensorIndex::value);
        return keys;
    }

private slots:
    void ordersKeysAsOnertDoes() {
        HashOrder<TensorIndex> table;
        for (int key = 0; key < 16; ++key) {
            table.add(TensorIndex(key));
        }
        QCOMPARE(keysOf(table), (std::vector{15, 14, 13, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}));
        QCOMPARE(keysOf(table.copy()), (std::vector{12, 11, 10, 15, 2, 14, 1, 13, 0, 3, 4, 5, 6, 7, 8, 9}));
    }

    void followsLibstdcxxThroughGrowthAndRemoval() {
#ifndef __GLIBCXX__
        QSKIP("the standard library is not the one that onert uses");
#endif
        std::mt19937 random(1);
        HashOrder<TensorIndex> table;
        std::unordered_set<int> real;
        for (int turn = 0; turn < 6000; ++turn) {
            const int key = static_cast<int>(random() % 4000);
            if (random() % 4 == 0) {
                table.remove(TensorIndex(key));
                real.erase(key);
            } else {
                table.add(TensorIndex(key));
                real.insert(key);
            }
        }
        QCOMPARE(keysOf(table), std::vector(real.begin(), real.end()));
    }
};

const Suite<HashOrderTest> hashOrderTest;

}  // namespace arenascope::testing

#include "hash_order_test.moc"
