#include "app/document/block_tree.h"

#include <random>

#include "tests/support/test_main.h"

namespace arenascope::testing {

class BlockTreeTest : public QObject {
    Q_OBJECT

    std::mt19937 random_{7};

    Region randomRegion(double longest) {
        const auto interval = [&] {
            const double begin = std::uniform_real_distribution(0.0, 1000.0)(random_);
            return Interval{begin, begin + std::uniform_real_distribution(0.1, longest)(random_)};
        };
        return {interval(), interval()};
    }

    std::vector<DrawnBlock> randomBlocks(int count, double longest) {
        std::vector<DrawnBlock> blocks(static_cast<std::size_t>(count));
        for (int id = 0; DrawnBlock & block : blocks) {
            block = {randomRegion(longest), BufferId(id++)};
        }
        return blocks;
    }

private slots:
    void findsWhatLookingAtEveryBlockFinds() {
        for (const int count : {0, 1, 9, 1000}) {
            const std::vector<DrawnBlock> blocks = randomBlocks(count, 80);
            const BlockTree index(blocks);
            for (int round = 0; round < 50; ++round) {
                const Region region = randomRegion(300);
                const auto meets = [&](const DrawnBlock& block) { return block.region.meets(region); };
                const std::vector<const DrawnBlock*> found = index.find(region);
                QCOMPARE(std::ssize(found), std::ranges::count_if(blocks, meets));
                QVERIFY(std::ranges::all_of(found, [&](const DrawnBlock* block) { return meets(*block); }));
            }
        }
    }

    void mergesSpecksAndLosesNone() {
        const std::vector<DrawnBlock> blocks = randomBlocks(5000, 1);
        const BlockTree index(blocks);
        const std::vector<const DrawnBlock*> merged = index.find({{0, 1100}, {0, 1100}}, {150, 150});
        QVERIFY(merged.size() < blocks.size() / 10);
        for (const DrawnBlock& block : blocks) {
            QVERIFY(std::ranges::any_of(merged, [&](const DrawnBlock* group) {
                return group->region.shared(block.region) == block.region;
            }));
        }
    }
};

const Suite<BlockTreeTest> blockTreeTest;

}  // namespace arenascope::testing

#include "block_tree_test.moc"
