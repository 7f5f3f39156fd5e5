#include "core/planning/search/operator_order.h"

#include <algorithm>

#include "core/planning/runtimes/schedule_builder.h"
#include "core/planning/search/order_beam.h"

namespace arenascope {
namespace {

/// Work counts the moves that a beam tries. This much takes a few tenths of a second, and is enough to search
/// a narrow graph of some hundred operators in full.
constexpr std::int64_t baseOrderWork = 3'000'000;
/// A very large graph gets enough besides for a narrow beam to pass over each stretch.
constexpr std::int64_t orderWorkPerTask = 50;
/// Shared among the tasks, so that a sweep takes about the same time on any graph.
constexpr std::size_t statesPerSweep = 50'000;
/// Keeps a beam on a small graph from spending all the work in its first round.
constexpr std::size_t widestBeam = 2048;
/// Three sweeps with each of the two ways to cut the order. Each gains less than the one before.
constexpr int mostSweeps = 6;
/// Narrows the target to within 2 % of the range between the bound and the best peak.
constexpr int mostBisections = 6;

/// Finishes one branch before it starts the next. In a very wide graph the beam cannot find this order,
/// because it sees only one stretch at a time.
OperatorOrder depthFirstOrder(const OrderProblem& problem) {
    IndexedVector<OperatorIndex, bool> awaited(problem.tasks.size());
    for (const OrderProblem::Task& task : problem.tasks) {
        for (const OperatorIndex earlier : task.after) {
            awaited[earlier] = true;
        }
    }
    OperatorOrder order;
    IndexedVector<OperatorIndex, bool> seen(problem.tasks.size());
    std::vector<std::pair<OperatorIndex, std::size_t>> path;
    for (const OperatorIndex end : problem.tasks.indexes()) {
        if (!awaited[end]) {
            path.emplace_back(end, 0);
        }
        while (!path.empty()) {
            auto& [op, next] = path.back();
            if (next == problem.tasks[op].after.size()) {
                order.push_back(op);
                path.pop_back();
            } else if (const OperatorIndex earlier = problem.tasks[op].after[next++]; !seen[earlier]) {
                seen[earlier] = true;
                path.emplace_back(earlier, 0);
            }
        }
    }
    return order;
}

/// The most bytes that one task needs by itself. No order can have a lower peak.
Bytes largestTask(const OrderProblem& problem) {
    Bytes largest;
    for (const OperatorIndex op : problem.tasks.indexes()) {
        Bytes needed = effectOf(problem, op, [](BlockIndex) { return true; }).during - problem.tasks[op].made;
        for (const BlockIndex block : problem.tasks[op].touches) {
            needed += problem.blocks[block].size;
        }
        largest = std::max(largest, needed);
    }
    return largest;
}

/// Moves each task that must stay with the next one up to it. That is always allowed: whatever else waits for
/// such a task also waits for the next one.
OperatorOrder withTiedTasksTogether(const OrderProblem& problem, const OperatorOrder& order) {
    OperatorOrder joined;
    for (const OperatorIndex op : order) {
        if (problem.tasks[op].staysWithNext) {
            continue;
        }
        OperatorIndex first = op;
        while (first > OperatorIndex(0) && problem.tasks[first - 1].staysWithNext) {
            first = first - 1;
        }
        for (; first <= op; first = first + 1) {
            joined.push_back(first);
        }
    }
    return joined;
}

class OrderSearch {
public:
    OrderSearch(const OrderProblem& problem, std::stop_token stop)
        : problem_(problem),
          stop_(std::move(stop)),
          bound_(largestTask(problem)),
          width_(std::clamp<std::size_t>(statesPerSweep / problem.tasks.size(), 1, widestBeam)),
          workLeft_(baseOrderWork + orderWorkPerTask * std::ssize(problem.tasks)) {}

    /// A task cannot move across the border of its stretch. So every other sweep shifts the borders by half a
    /// stretch, and the search ends once neither kind of sweep gains anything.
    void improve(OperatorOrder& order) {
        const bool oneStretch = order.size() <= OrderBeam::longestStretch;
        int fruitless = 0;
        for (int sweep = 0; sweep < (oneStretch ? 1 : mostSweeps) && fruitless < 2; ++sweep) {
            fruitless =
                improveStretches(order, OrderBeam::longestStretch / (1 + sweep % 2)) ? 0 : fruitless + 1;
        }
    }

private:
    struct Stretch {
        std::size_t first;
        std::size_t past;
        Bytes peak;
    };

    /// Takes the stretches by falling peak. A stretch is left alone if an earlier one could not be brought
    /// below its peak, since lowering it would not lower the whole.
    bool improveStretches(OperatorOrder& order, std::size_t firstLength) {
        const OrderProfile profile(problem_, order);
        std::vector<Stretch> stretches;
        for (std::size_t first = 0; first < order.size(); first = stretches.back().past) {
            const std::size_t past =
                std::min(order.size(), first + (first == 0 ? firstLength : OrderBeam::longestStretch));
            stretches.push_back({first, past, profile.peak(first, past)});
        }
        std::ranges::stable_sort(stretches, std::greater{}, &Stretch::peak);
        Bytes enough = bound_;
        bool improved = false;
        for (const Stretch& stretch : stretches) {
            const Bytes peak =
                stretch.peak > enough ? improveStretch(order, profile, stretch, enough) : stretch.peak;
            improved = improved || peak < stretch.peak;
            enough = std::max(enough, peak);
        }
        return improved;
    }

    /// A beam that ranks its states by peak tends to postpone the large tasks, and pays for that at the end.
    /// So if it had to drop states, it runs again with fixed targets for the peak, and then ranks by live
    /// bytes.
    Bytes improveStretch(OperatorOrder& order, const OrderProfile& profile, const Stretch& stretch,
                         Bytes enough) {
        const OrderBeam beam(problem_, profile, order, stretch.first, stretch.past);
        Bytes best = stretch.peak;
        OrderBeam::Goal goal{.enough = enough, .atMost = best - 1_B, .width = width_};
        for (int round = 0; round <= mostBisections && enough < best; ++round) {
            if (workLeft_ <= 0 || stop_.stop_requested()) {
                break;
            }
            const OrderBeam::Outcome outcome = beam.search(goal);
            workLeft_ -= outcome.work;
            if (!outcome.stretch.empty()) {
                std::ranges::copy(outcome.stretch,
                                  order.begin() + static_cast<std::ptrdiff_t>(stretch.first));
                best = outcome.peak;
            } else if (round > 0) {
                enough = goal.atMost + 1_B;
            }
            if (round == 0 && outcome.exact) {
                break;
            }
            goal.enough = goal.atMost = (enough + best) / 2;
        }
        return best;
    }

    const OrderProblem& problem_;
    std::stop_token stop_;
    Bytes bound_;
    std::size_t width_;
    std::int64_t workLeft_;
};

}  // namespace

OperatorOrder lowestPeakOrder(const OrderProblem& problem, const std::stop_token& stop) {
    OperatorOrder order = fileOrder(problem.tasks.size());
    if (order.empty()) {
        return order;
    }
    const Bytes filePeak = OrderProfile(problem, order).peak();
    if (OperatorOrder other = depthFirstOrder(problem); OrderProfile(problem, other).peak() < filePeak) {
        order = std::move(other);
    }
    OrderSearch(problem, stop).improve(order);
    order = withTiedTasksTogether(problem, order);
    return OrderProfile(problem, order).peak() < filePeak ? order : fileOrder(order.size());
}

std::map<GraphIndex, OperatorOrder> lowerPeakOrders(const Schedule& schedule, OrderRules rules,
                                                    const std::stop_token& stop) {
    std::map<GraphIndex, IndexedVector<OperatorIndex, Bytes>> scratch;
    for (const Step& step : schedule.steps) {
        if (!step.op.valid()) {
            continue;
        }
        Bytes bytes;
        for (const Operand& operand : step.operands) {
            const Buffer& buffer = schedule.buffers[operand.buffer];
            bytes += buffer.role == Role::Scratch ? buffer.size : 0_B;
        }
        scratch[step.graph].resize(schedule.model->graphs[step.graph].operators.size());
        scratch[step.graph][step.op] = bytes;
    }
    std::map<GraphIndex, OperatorOrder> orders;
    const bool keepInput = rules.keepInput;
    rules.device = schedule.options.device.resolved();
    for (auto& [graph, bytes] : scratch) {
        rules.scratch = std::move(bytes);
        rules.keepInput = keepInput && graph == schedule.entry;
        OperatorOrder order = lowestPeakOrder(orderProblemOf(schedule.model->graphs[graph], rules), stop);
        if (!std::ranges::is_sorted(order)) {
            orders[graph] = std::move(order);
        }
    }
    return orders;
}

}  // namespace arenascope
