#pragma once

#include <bitset>
#include <unordered_map>

#include "core/planning/search/order_problem.h"

namespace arenascope {

/// Reorders a stretch of an order, leaving what comes before and after it alone.
///
/// The live bytes depend only on which tasks have run, and not on their order. So for each set of tasks it
/// keeps only the order with the lowest peak, and it grows the sets one task at a time. The result is exact
/// as long as the number of sets stays within the beam's width. Past that, only the best sets are kept.
class OrderBeam {
public:
    /// A set of tasks then takes one cache line, and most networks for small devices are a single stretch.
    static constexpr std::size_t longestStretch = 512;

    OrderBeam(const OrderProblem& problem, const OrderProfile& profile, const OperatorOrder& order,
              std::size_t first, std::size_t past);

    struct Goal {
        Bytes enough;  ///< Peaks up to this count as equal.
        Bytes atMost;
        std::size_t width = 1;
    };
    struct Outcome {
        OperatorOrder stretch;  ///< Empty if none was found within `atMost`.
        Bytes peak;
        bool exact = true;
        std::int64_t work = 0;
    };

    [[nodiscard]] Outcome search(const Goal& goal) const;

private:
    using TaskSet = std::bitset<longestStretch>;
    struct State {
        TaskSet done;
        std::vector<std::uint16_t> ready;
        std::uint64_t key = 0;  ///< A hash of `done`.
        Bytes live;
        Bytes peak;
    };
    struct Move {
        std::uint64_t key;
        Bytes peak;
        Bytes live;
        std::uint32_t from;
        std::uint16_t task;
    };
    struct LocalTask {
        OperatorIndex op;
        std::uint64_t key = 0;
        std::vector<std::uint16_t> predecessors;
        std::vector<std::uint16_t> successors;
    };

    void addMoves(const State& state, std::uint32_t from, Bytes atMost, std::vector<Move>& moves) const;
    [[nodiscard]] State stateAfter(const State& state, const Move& move) const;

    const OrderProblem& problem_;
    Bytes liveAtStart_;
    std::vector<LocalTask> tasks_;
    std::unordered_map<std::int32_t, TaskSet> touchers_;  ///< The tasks that use each block that dies here.
};

}  // namespace arenascope
