#include "core/planning/streaming/least_order.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>
#include <random>

namespace arenascope {
namespace {

/// In calls that are tried.
constexpr std::int64_t orderWork = 240'000'000;
constexpr std::int64_t workOfOneProbe = orderWork / 4;

/// A depth-first search over the units that each layer has done, for an order within `room`.
///
/// A row that more readers have passed is freed sooner. So a chain of calls that does not raise the live
/// bytes helps every later state at least as much, and is taken at once, with no alternative. Rounded sizes
/// would spoil that argument, so the search counts exact ones.
class OrderProbe {
public:
    enum class Outcome : std::int8_t { Found, None, GaveUp };

    OrderProbe(const RowProblem& problem, Bytes room) : problem_(problem), state_(problem, 1_B), room_(room) {
        std::mt19937_64 random(1);
        for (const RowTask& task : problem.tasks) {
            keys_.add(random());
            unitsLeft_ += task.units;
        }
    }

    Outcome search(std::int64_t mostWork, const std::stop_token& stop) {
        struct Branch {
            std::size_t calls;
            std::int32_t next;  ///< Counts down: two for each layer, of which the odd one runs it whole.
        };
        const auto choices = static_cast<std::int32_t>(2 * problem_.tasks.size());
        takeFreeChains();
        std::vector<Branch> path{{order.size(), choices}};
        while (unitsLeft_ > 0) {
            if (work > mostWork || stop.stop_requested()) {
                return Outcome::GaveUp;
            }
            Branch& branch = path.back();
            undoTo(branch.calls);
            if (branch.next-- == 0) {
                path.pop_back();
                if (path.empty()) {
                    return Outcome::None;
                }
                continue;
            }
            const LayerIndex layer(branch.next / 2);
            const bool isWhole = branch.next % 2 == 1;
            // Only a layer with sums needs less when it runs whole.
            if ((!isWhole || problem_.tasks[layer].sums > 0_B) &&
                tryCall({layer, isWhole ? problem_.tasks[layer].units : 1})) {
                takeFreeChains();
                if (seen_.insert(hash_).second) {
                    path.push_back({order.size(), choices});
                }
            }
        }
        return Outcome::Found;
    }

    RowOrder order;
    std::int64_t work = 0;

private:
    bool tryCall(RowCall call) {
        ++work;
        if (!state_.allows(call) || state_.needOf(call) > room_) {
            return false;
        }
        constexpr std::int64_t workOfRunning = 6;
        work += workOfRunning;
        state_.run(order.emplace_back(call));
        hash_ += keys_[call.layer] * call.units;
        unitsLeft_ -= call.units;
        return true;
    }

    void undoTo(std::size_t calls) {
        for (; order.size() > calls; order.pop_back()) {
            state_.undo(order.back());
            hash_ -= keys_[order.back().layer] * order.back().units;
            unitsLeft_ += order.back().units;
        }
    }

    /// Each call of the chain is one that the call before it has made possible.
    bool takeFreeChainFrom(LayerIndex layer, Bytes live) {
        const RowTask& task = problem_.tasks[layer];
        ++work;
        if ((task.sums > 0_B && state_.done(layer) == 0) || !state_.allows({layer, 1})) {
            return false;
        }
        constexpr std::size_t mostReadersFollowed = 4;
        std::array<bool, mostReadersFollowed> wasReady{};
        const std::size_t followed = std::min(task.readers.size(), mostReadersFollowed);
        for (std::size_t at = 0; at < followed; ++at) {
            wasReady[at] = state_.allows({task.readers[at], 1});
        }
        const std::size_t start = order.size();
        if (!tryCall({layer, 1})) {
            return false;
        }
        bool isFree = state_.live() <= live;
        for (std::size_t at = 0; at < followed && !isFree && work < orderWork; ++at) {
            isFree = !wasReady[at] && takeFreeChainFrom(task.readers[at], live);
        }
        if (!isFree) {
            undoTo(start);
        }
        return isFree;
    }

    void takeFreeChains() {
        for (std::size_t before = SIZE_MAX;
             std::exchange(before, order.size()) != order.size() && work < orderWork;) {
            for (const LayerIndex layer : problem_.tasks.indexes()) {
                while (takeFreeChainFrom(layer, state_.live())) {
                }
            }
        }
    }

    const RowProblem& problem_;
    RowState state_;
    Bytes room_;
    IndexedVector<LayerIndex, std::uint64_t> keys_;
    std::uint64_t hash_ = 0;
    std::int64_t unitsLeft_ = 0;
    boost::unordered_flat_set<std::uint64_t> seen_;
};

}  // namespace

LeastOrder leastOrder(const RowProblem& problem, RowOrder known, Bytes enough, const std::stop_token& stop,
                      const std::function<void(double)>& onProgress) {
    LeastOrder least{std::move(known), problem.inputs};
    Bytes untried = least.bound;  // Less is ruled out, or takes too much work to tell.
    Bytes top = peakOf(problem, least.order, 1_B);
    for (std::int64_t work = 0; untried < top && work < orderWork && peakOf(problem, least.order) > enough &&
                                !stop.stop_requested();) {
        const Bytes room = untried + (top - untried - 1_B) / 2;
        OrderProbe probe(problem, room);
        const OrderProbe::Outcome outcome = probe.search(std::min(workOfOneProbe, orderWork - work), stop);
        if (outcome == OrderProbe::Outcome::Found) {
            top = peakOf(problem, probe.order, 1_B);
            if (peakOf(problem, probe.order) < peakOf(problem, least.order)) {
                least.order = std::move(probe.order);
            }
        } else {
            untried = room + 1_B;
            least.bound = outcome == OrderProbe::Outcome::None ? untried : least.bound;
        }
        work += probe.work;
        onProgress(std::min(1.0 * static_cast<double>(work) / orderWork, 1.0));
    }
    least.bound = alignUp(least.bound, windowAlignment);
    return least;
}

}  // namespace arenascope
