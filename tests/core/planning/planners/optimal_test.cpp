#include "core/planning/planners/optimal.h"

#include "core/planning/planners/exact_search.h"
#include "core/planning/planners/lowest_gap.h"
#include "tests/support/packing_problems.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {
namespace {

/// No quick pass meets its bound, and the search does.
Problem tightProblem() {
    std::mt19937 random(3);
    return perfectProblem(random, 24, 1000);
}

/// Each output may start 10 bytes below its input.
Problem overlappingChain(const std::vector<std::int64_t>& sizes) {
    std::vector<TimedItem> items;
    items.reserve(sizes.size());
    for (std::int32_t step = 0; step < std::ssize(sizes); ++step) {
        items.push_back({step, step + 2, sizes[step]});
    }
    Problem problem = problemWith(items);
    for (ItemIndex output(1); problem.items.has(output); ++output) {
        problem.items[output].overlaps = {{output - 1, 10_B}};
    }
    return problem;
}

Problem longProblem(bool overlapping) {
    std::mt19937 random(1);
    std::vector<std::int64_t> sizes(5000);
    std::ranges::generate(sizes, [&] { return 20 + random() % 100; });
    if (overlapping) {
        return overlappingChain(sizes);
    }
    std::vector<TimedItem> items;
    items.reserve(sizes.size());
    for (std::int32_t step = 0; step < std::ssize(sizes); ++step) {
        items.push_back({step, step + 1 + static_cast<std::int32_t>(random() % 16), sizes[step]});
    }
    return problemWith(items);
}

}  // namespace

class OptimalTest : public QObject {
    Q_OBJECT

private slots:
    void theExactSearchEqualsBruteForce() {
        using Outcome = planners::ExactSearch::Outcome;
        int refuted = 0;
        for (std::uint32_t seed = 0; seed < 600; ++seed) {
            std::mt19937 random(seed);
            const Problem problem =
                randomProblem(random, {6, 5, 3, (seed & 1) != 0, (seed & 2) != 0, (seed & 4) != 0});
            const Bytes optimum = bruteForceHeight(problem);
            const std::string label = fmt::format("seed {}", seed);
            const planners::Timeline timeline(problem);
            const planners::Load load(problem, timeline);
            QVERIFY2(load.lowerBound <= optimum, label.c_str());

            constexpr planners::Work plenty = 1'000'000'000;
            planners::Effort effort(plenty, {}, {});
            planners::ExactSearch search(problem, timeline, load, effort);
            const auto [outcome, order] = search.fitUnder(optimum, plenty);
            QVERIFY2(outcome == Outcome::Fits, label.c_str());
            const Placement found =
                planners::placeInLowestGaps(problem, timeline, {order, "", 0_B, true}, {});
            QVERIFY2(
                faultIn(problem, found.offsets).empty() && packedHeight(problem, found.offsets) == optimum,
                label.c_str());
            if (load.lowerBound < optimum) {
                QVERIFY2(search.fitUnder(optimum - 1_B, plenty).outcome == Outcome::Impossible,
                         label.c_str());
                ++refuted;
            }

            const Placement placement = place(Planner::Optimal, problem);
            QVERIFY2(packedHeight(problem, placement.offsets) == optimum && placement.provedBound == optimum,
                     label.c_str());
        }
        QVERIFY(refuted > 50);
    }

    void packsPerfectProblemsWithoutAGap() {
        for (std::uint32_t seed = 0; seed < 20; ++seed) {
            std::mt19937 random(seed);
            Problem problem = perfectProblem(random, 24, 1000);
            problem.capacity = 1000_B;
            const PackedOffsets offsets = place(Planner::Optimal, problem).offsets;
            QCOMPARE(faultIn(problem, offsets), "");
            QCOMPARE(packedHeight(problem, offsets), 1000_B);
        }
    }

    void aChainCreepsDownAndJumpsBackUp() {
        // Creeping all the way would take 180 bytes. The small buffer lets the chain start again from the
        // top.
        const Problem problem = overlappingChain({100, 100, 100, 100, 20, 100, 100, 100, 100});
        const Placement placement = place(Planner::Optimal, problem);
        QCOMPARE(faultIn(problem, placement.offsets), "");
        QCOMPARE(packedHeight(problem, placement.offsets), 130_B);
        QCOMPARE(placement.provedBound, 130_B);
    }

    void mendsThePeaksOfLongProblems_data() {
        QTest::addColumn<bool>("overlapping");
        QTest::newRow("funnels") << false;
        QTest::newRow("bands") << true;
    }

    void mendsThePeaksOfLongProblems() {
        QFETCH(bool, overlapping);
        const Problem problem = longProblem(overlapping);
        PackedOffsets told(problem.items.size());
        int mended = 0;
        const Placement placement = place(Planner::Optimal, problem, [&](const Decision& decision) {
            told[decision.item] = decision.offset;
            mended += decision.reason.find("near a peak") == std::string::npos ? 0 : 1;
        });
        QCOMPARE(faultIn(problem, placement.offsets), "");
        QVERIFY(told == placement.offsets);
        QVERIFY(mended > 0);
        QVERIFY(packedHeight(problem, told) < packedHeight(problem, place(Planner::Greedy, problem).offsets));
    }

    void stopsAtTheCapacity() {
        Problem problem = tightProblem();
        problem.capacity = 2000_B;
        const Placement placement = place(Planner::Optimal, problem);
        QVERIFY(packedHeight(problem, placement.offsets) > 1000_B);
        QCOMPARE(placement.provedBound, 1000_B);
    }

    void aStoppedSearchGivesAValidPlacementAndProvesNothingMore() {
        Problem problem = tightProblem();
        std::stop_source stop;
        stop.request_stop();
        const Placement stopped = place(Planner::Optimal, problem, {}, stop.get_token());
        QCOMPARE(faultIn(problem, stopped.offsets), "");
        QVERIFY(packedHeight(problem, stopped.offsets) > 1000_B);
        QCOMPARE(stopped.provedBound, 1000_B);
        problem.timeLimit = 0;
        QVERIFY(place(Planner::Optimal, problem).offsets == stopped.offsets);
    }

    void isRepeatable() {
        std::mt19937 random(1);
        const Problem problem = randomProblem(random, {150, 60, 1000, true, true, true});
        QVERIFY(place(Planner::Optimal, problem).offsets == place(Planner::Optimal, problem).offsets);
    }
};

const Suite<OptimalTest> optimalTest;

}  // namespace arenascope::testing

#include "optimal_test.moc"
