#include "core/planning/planners/interruptible.h"
#include "tests/support/packing_problems.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {
namespace {

constexpr std::array everyPlanner{Planner::Bump,   Planner::FirstFit, Planner::Wic,
                                  Planner::Greedy, Planner::Heap,     Planner::Optimal};

QList<qint64> offsetsBy(Planner planner, const Problem& problem) {
    QList<qint64> offsets;
    for (const Bytes offset : place(planner, problem).offsets) {
        offsets.append(offset.value);
    }
    return offsets;
}

Problem mixedProblem(std::uint32_t seed) {
    std::mt19937 random(seed);
    Problem problem = randomProblem(random, {8, 8, 40, seed % 2 == 1, seed % 3 == 1, seed % 5 < 2});
    problem.blockHeader = Bytes(seed % 7);
    return problem;
}

}  // namespace

class PlaceTest : public QObject {
    Q_OBJECT

private slots:
    void bumpUsesNoByteTwice() {
        QCOMPARE(offsetsBy(Planner::Bump, problemWith({{0, 1, 10}, {1, 2, 5}, {2, 3, 1}})),
                 QList<qint64>({0, 10, 15}));
    }

    void firstFitTakesTheFirstGapAndNotTheBest() {
        const Problem problem =
            problemWith({{0, 1, 10}, {0, 9, 1}, {0, 1, 4}, {0, 9, 1}, {2, 9, 4}, {3, 9, 10}});
        QCOMPARE(offsetsBy(Planner::FirstFit, problem), QList<qint64>({0, 10, 11, 15, 0, 16}));
    }

    void wicAndGreedyBreakTiesInOppositeWays() {
        const Problem problem = problemWith({{0, 3, 8}, {1, 3, 8}, {2, 3, 20}});
        QCOMPARE(offsetsBy(Planner::Wic, problem), QList<qint64>({20, 28, 0}));
        QCOMPARE(offsetsBy(Planner::Greedy, problem), QList<qint64>({28, 20, 0}));
    }

    void greedyReachesIntoAnInput() {
        Problem problem = problemWith({{0, 2, 90}, {1, 3, 100}});
        problem.items[ItemIndex(1)].overlaps = {{ItemIndex(0), 30_B}};
        QCOMPARE(offsetsBy(Planner::Greedy, problem), QList<qint64>({30, 0}));
        QCOMPARE(offsetsBy(Planner::Wic, problem), QList<qint64>({100, 0}));
    }

    void heapSplitsAndJoinsBlocks() {
        // The first two blocks join into room for 40 bytes, which the last two split with a header between
        // them.
        Problem problem =
            problemWith({{0, 1, 10}, {0, 1, 16}, {0, 9, 8}, {1, 2, 41}, {2, 3, 40}, {3, 9, 8}, {3, 9, 24}});
        problem.blockHeader = 8_B;
        for (Item& item : problem.items) {
            item.alignment = 8_B;
        }
        QCOMPARE(offsetsBy(Planner::Heap, problem), QList<qint64>({8, 32, 56, 72, 8, 8, 24}));
    }

    void anItemThatIsNeverReleasedLivesToTheEnd() {
        Problem problem = problemWith({{0, 1, 4}, {1, 2, 4}});
        problem.events.erase(problem.events.begin() + 1);
        for (const Planner planner : everyPlanner) {
            QCOMPARE(packedHeight(problem, place(planner, problem).offsets), 8_B);
            QVERIFY(place(planner, Problem{}).offsets.empty());
        }
    }

    void everyPlacementIsValidAndNoneBeatsOptimal() {
        for (std::uint32_t seed = 0; seed < 150; ++seed) {
            const Problem problem = mixedProblem(seed);
            const Placement best = place(Planner::Optimal, problem);
            for (const Planner planner : everyPlanner) {
                const PackedOffsets offsets = place(planner, problem).offsets;
                const std::string fault = faultIn(problem, offsets);
                QVERIFY2(fault.empty(), fmt::format("seed {}, {}: {}", seed, nameOf(planner), fault).c_str());
                QVERIFY(packedHeight(problem, best.offsets) <= packedHeight(problem, offsets));
            }
        }
    }

    void theObserverIsToldTheVeryPlacement() {
        for (std::uint32_t seed = 0; seed < 40; ++seed) {
            const Problem problem = mixedProblem(seed);
            for (const Planner planner : everyPlanner) {
                std::vector<Decision> decisions;
                place(planner, problem, [&](const Decision& decision) { decisions.push_back(decision); });
                QCOMPARE(decisions.size(), problem.items.size());
                PackedOffsets told(problem.items.size(), Bytes(-1));
                for (const Decision& decision : decisions) {
                    QVERIFY(decision.reason.ends_with('.'));
                    for (const RejectedGap<ItemIndex>& gap : decision.rejected) {
                        QVERIFY(gap.offset < decision.offset && told[gap.blocker] >= 0_B);
                    }
                    told[decision.item] = decision.offset;
                }
                QVERIFY(told == place(planner, problem).offsets);
            }
        }
    }

    void crowdedHeapsAreFilledAlikeWithAndWithoutAnObserver() {
        for (std::uint32_t seed = 0; seed < 60; ++seed) {
            std::mt19937 random(seed);
            Problem problem = randomProblem(random, {200, 40, 24, seed % 2 == 1});
            problem.blockHeader = Bytes(seed % 5);
            problem.items[ItemIndex(seed)].size = 0_B;
            for (const Planner planner : {Planner::FirstFit, Planner::Heap}) {
                QVERIFY(place(planner, problem).offsets ==
                        place(planner, problem, [](const Decision&) {}).offsets);
            }
        }
    }

    /// With an observer every item is listed by name, and without one most are merged into ranges.
    void crowdedOverlapsArePlacedAlikeWithAndWithoutAnObserver() {
        for (std::uint32_t seed = 0; seed < 100; ++seed) {
            std::mt19937 random(seed);
            const Problem problem = randomProblem(random, {120, 60, 24, seed % 2 == 1, seed % 3 == 1, true});
            const PackedOffsets offsets = place(Planner::Greedy, problem).offsets;
            QVERIFY(offsets == place(Planner::Greedy, problem, [](const Decision&) {}).offsets);
            QCOMPARE(faultIn(problem, offsets), "");
        }
    }

    void anInterruptiblePlannerGivesItsUsualOffsets() {
        for (std::uint32_t seed = 0; seed < 60; ++seed) {
            const Problem problem = mixedProblem(seed);
            for (const Planner planner : std::span(everyPlanner).first(5)) {
                QVERIFY(planners::tryToPlace(planner, problem, planners::Timeline(problem), {0, {}, {}}) ==
                        place(planner, problem).offsets);
            }
        }
    }

    void aDecisionNamesWhatWasInTheWay() {
        Decision last;
        place(Planner::FirstFit, problemWith({{0, 9, 4}, {0, 1, 2}, {0, 9, 4}, {2, 9, 3}}),
              [&](const Decision& decision) { last = decision; });
        QCOMPARE(last.offset, 10_B);
        QCOMPARE(last.rejected.size(), 2U);
        QCOMPARE(last.rejected[0].blocker, ItemIndex(0));
        QCOMPARE(last.rejected[1].offset, 4_B);
        QCOMPARE(last.rejected[1].blocker, ItemIndex(2));
    }
};

const Suite<PlaceTest> placeTest;

}  // namespace arenascope::testing

#include "place_test.moc"
