#include "core/planning/search/order_beam.h"

#include <algorithm>
#include <random>

namespace arenascope {

OrderBeam::OrderBeam(const OrderProblem& problem, const OrderProfile& profile, const OperatorOrder& order,
                     std::size_t first, std::size_t past)
    : problem_(problem), liveAtStart_(profile.before[first]), tasks_(past - first) {
    std::mt19937_64 keys;
    std::unordered_map<std::int32_t, std::uint16_t> localIndex;
    for (std::size_t position = first; position < past; ++position) {
        const OperatorIndex op = order[position];
        const auto local = static_cast<std::uint16_t>(position - first);
        localIndex[op.value] = local;
        tasks_[local].op = op;
        tasks_[local].key = keys();
        for (const OperatorIndex earlier : problem.tasks[op].after) {
            const auto found = localIndex.find(earlier.value);
            if (found != localIndex.end() &&
                std::ranges::count(tasks_[local].predecessors, found->second) == 0) {
                tasks_[local].predecessors.push_back(found->second);
                tasks_[found->second].successors.push_back(local);
            }
        }
        for (const BlockIndex block : problem.tasks[op].touches) {
            if (profile.lastTouch[block] < past) {
                touchers_[block.value].set(local);
            }
        }
    }
}

void OrderBeam::addMoves(const State& state, std::uint32_t from, Bytes atMost,
                         std::vector<Move>& moves) const {
    const std::size_t earlierMoves = moves.size();
    TaskSet pending = ~state.done;
    for (const std::uint16_t task : state.ready) {
        pending.reset(task);
        const TaskEffect effect = effectOf(problem_, tasks_[task].op, [&](BlockIndex block) {
            const auto found = touchers_.find(block.value);
            return found != touchers_.end() && (found->second & pending).none();
        });
        pending.set(task);
        const Move move{.key = state.key ^ tasks_[task].key,
                        .peak = std::max(state.peak, state.live + effect.during),
                        .live = state.live + effect.after,
                        .from = from,
                        .task = task};
        // Nothing is lost by at once running a task that raises neither the peak nor the live bytes.
        if (move.peak == state.peak && move.live <= state.live) {
            moves.resize(earlierMoves);
            moves.push_back(move);
            return;
        }
        if (move.peak <= atMost) {
            moves.push_back(move);
        }
    }
}

OrderBeam::State OrderBeam::stateAfter(const State& state, const Move& move) const {
    State next{
        .done = state.done, .ready = state.ready, .key = move.key, .live = move.live, .peak = move.peak};
    next.done.set(move.task);
    std::erase(next.ready, move.task);
    for (const std::uint16_t successor : tasks_[move.task].successors) {
        if (std::ranges::all_of(tasks_[successor].predecessors, [&](auto task) { return next.done[task]; })) {
            next.ready.push_back(successor);
        }
    }
    return next;
}

OrderBeam::Outcome OrderBeam::search(const Goal& goal) const {
    std::vector<State> states{{.live = liveAtStart_, .peak = goal.enough}};
    for (std::size_t task = 0; task < tasks_.size(); ++task) {
        if (tasks_[task].predecessors.empty()) {
            states[0].ready.push_back(static_cast<std::uint16_t>(task));
        }
    }
    Outcome outcome;
    std::vector<std::vector<Move>> history(tasks_.size());
    std::vector<Move> moves;
    for (std::vector<Move>& kept : history) {
        moves.clear();
        for (std::uint32_t from = 0; from < states.size(); ++from) {
            addMoves(states[from], from, goal.atMost, moves);
            outcome.work += std::ssize(states[from].ready);
        }
        if (moves.empty()) {
            return outcome;
        }
        std::ranges::sort(moves, {},
                          [](const Move& move) { return std::tie(move.key, move.peak, move.from); });
        moves.erase(std::ranges::unique(moves, {}, &Move::key).begin(), moves.end());
        if (moves.size() > goal.width) {
            std::ranges::sort(moves, {},
                              [](const Move& move) { return std::tie(move.peak, move.live, move.key); });
            moves.resize(goal.width);
            outcome.exact = false;
        }
        kept = moves;
        std::vector<State> next;
        next.reserve(kept.size());
        for (const Move& move : kept) {
            next.push_back(stateAfter(states[move.from], move));
        }
        states = std::move(next);
    }
    outcome.peak = states[0].peak;
    outcome.stretch.resize(tasks_.size());
    std::uint32_t at = 0;
    for (std::size_t position = tasks_.size(); position-- > 0;) {
        outcome.stretch[position] = tasks_[history[position][at].task].op;
        at = history[position][at].from;
    }
    return outcome;
}

}  // namespace arenascope
