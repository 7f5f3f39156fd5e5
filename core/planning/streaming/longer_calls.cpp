#include "core/planning/streaming/longer_calls.h"

#include <algorithm>

namespace arenascope {
namespace {

/// In calls that are tried.
constexpr std::int64_t joiningWork = 20'000'000;

class CallJoiner {
public:
    CallJoiner(const RowProblem& problem, RowOrder order, Bytes room)
        : order(std::move(order)), problem_(problem), room_(room) {}

    /// Gives the largest saving that was too small to be tried; nothing if any calls were joined.
    std::optional<std::int64_t> sweep(std::int64_t leastSaving) {
        RowState state(problem_);
        const std::size_t before = order.size();
        std::int64_t passedOver = 0;
        IndexedVector<LayerIndex, bool> isFresh(problem_.tasks.size());  // Each sweep at most doubles a call.
        for (auto call = order.begin(); call != order.end() && work < joiningWork;) {
            const LayerIndex layer = call->layer;
            const auto next = state.left(layer) > call->units && !isFresh[layer]
                                  ? std::ranges::find(call + 1, order.end(), layer, &RowCall::layer)
                                  : order.end();
            if (next != order.end()) {
                const std::vector<std::int64_t>& times = problem_.tasks[layer].fast;
                const std::int64_t saving =
                    times[call->units] + times[next->units] - times[call->units + next->units];
                passedOver = saving < leastSaving ? std::max(passedOver, saving) : passedOver;
                if (saving >= leastSaving && join(state, {call, next + 1})) {
                    const auto position = call - order.begin();
                    order.erase(next);
                    call = order.begin() + position;
                    isFresh[layer] = true;
                    continue;
                }
            }
            ++work;
            isFresh[layer] = false;
            state.run(*call++);
        }
        return order.size() < before ? std::nullopt : std::optional(passedOver);
    }

    RowOrder order;
    std::int64_t work = 0;

private:
    /// Nothing if the calls do not fit.
    std::optional<std::int64_t> instructionsOf(RowState& state, std::span<const RowCall> calls) {
        std::int64_t instructions = 0;
        std::size_t done = 0;
        for (; done < calls.size() && state.needOf(calls[done]) <= room_; state.run(calls[done++])) {
            const RowTask& task = problem_.tasks[calls[done].layer];
            instructions +=
                (state.during(calls[done]) + task.scratch.wanted <= room_ ? task.fast
                                                                          : task.slow)[calls[done].units];
        }
        state.undo(calls.first(done));
        work += static_cast<std::int64_t>(done);
        return done == calls.size() ? std::optional(instructions) : std::nullopt;
    }

    /// The first call waits for the last, and so does all that needs its rows.
    RowOrder joinedLate(RowState& state, std::span<const RowCall> calls, RowCall joined) {
        RowOrder early;
        RowOrder late{joined};
        for (const RowCall& call : calls) {
            if (!isWaiting_[call.layer] && state.allows(call)) {
                state.run(early.emplace_back(call));
            } else {
                isWaiting_[late.emplace_back(call).layer] = true;
            }
        }
        state.undo(early);
        std::ranges::for_each(late, [&](const RowCall& call) { isWaiting_[call.layer] = false; });
        early.insert(early.end(), late.begin(), late.end());
        return early;
    }

    /// The last call comes as soon as the layers before it have made their rows.
    static RowOrder joinedEarly(std::span<const RowCall> calls, RowCall joined) {
        RowOrder order(calls.begin(), calls.end());
        order.insert(std::stable_partition(order.begin(), order.end(),
                                           [&](const RowCall& call) { return call.layer < joined.layer; }),
                     joined);
        return order;
    }

    /// Joins the first and the last of the calls. The result leaves the last place unused.
    bool join(RowState& state, std::span<RowCall> calls) {
        const RowCall joined{calls.front().layer, calls.front().units + calls.back().units};
        const auto between = calls.subspan(1, calls.size() - 2);
        work += std::ssize(calls);
        for (const RowOrder& candidate : {joinedLate(state, between, joined), joinedEarly(between, joined)}) {
            if (const auto time = instructionsOf(state, candidate);
                time && time < instructionsOf(state, calls)) {
                std::ranges::copy(candidate, calls.begin());
                return true;
            }
        }
        return false;
    }

    const RowProblem& problem_;
    Bytes room_;
    IndexedVector<LayerIndex, bool> isWaiting_ = IndexedVector<LayerIndex, bool>(problem_.tasks.size());
};

}  // namespace

RowOrder withLongerCalls(const RowProblem& problem, RowOrder order, Bytes room, const std::stop_token& stop) {
    CallJoiner joiner(problem, std::move(order), room);
    for (std::int64_t leastSaving = INT64_MAX;
         leastSaving > 0 && joiner.work < joiningWork && !stop.stop_requested();) {
        if (const std::optional<std::int64_t> passedOver = joiner.sweep(leastSaving)) {
            leastSaving = *passedOver / 2;
        }
    }
    return std::move(joiner.order);
}

}  // namespace arenascope
