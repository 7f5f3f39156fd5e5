#include "core/planning/streaming/sections.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace arenascope {
namespace {

/// The calls that trying all sections may take, and so its time.
constexpr double sectionWork = 1e7;
constexpr std::int32_t longestSection = 128;

/// Runs one section, and keeps its calls.
class Puller {
public:
    Puller(const RowProblem& problem, RowState& state, std::int32_t unitsInCall)
        : problem_(problem), state_(state), unitsInCall_(unitsInCall) {}

    void run(IndexRange<LayerIndex> layers) {
        std::vector<LayerIndex> ends;
        for (const LayerIndex layer : layers) {
            if (const auto& readers = problem_.tasks[layer].readers;
                readers.empty() || !layers.contains(readers.front())) {
                ends.push_back(layer);
            }
        }
        // Branches that share an input must keep in step, or its window grows.
        const auto progressOf = [&](LayerIndex layer) {
            return 1.0 * state_.done(layer) / problem_.tasks[layer].units;
        };
        for (LayerIndex last = ends.front(); state_.left(last) > 0;
             last = std::ranges::min(ends, {}, progressOf)) {
            pull(last, state_.done(last) + std::min(unitsInCall_, state_.left(last)));
        }
        for (LayerIndex layer = layers.past - 1; layer >= layers.first; layer = layer - 1) {
            pull(layer, problem_.tasks[layer].units);
        }
    }

    RowOrder calls;
    Bytes slowPeak;
    Bytes fastPeak;
    std::int64_t slow = 0;
    std::int64_t fast = 0;

private:
    void pull(LayerIndex layer, std::int32_t wanted) {
        const RowTask& task = problem_.tasks[layer];
        while (state_.done(layer) < wanted) {
            const RowCall call{layer, std::min(unitsInCall_, wanted - state_.done(layer))};
            for (const RowTask::Read& read : task.reads) {
                if (read.producer.valid()) {
                    pull(read.producer, read.needs[state_.done(layer) + call.units]);
                }
            }
            const Bytes during = state_.during(call);
            slowPeak = std::max(slowPeak, during + task.scratch.least);
            fastPeak = std::max(fastPeak, during + task.scratch.wanted);
            slow += task.slow[call.units];
            fast += task.fast[call.units];
            state_.run(calls.emplace_back(call));
        }
    }

    const RowProblem& problem_;
    RowState& state_;
    std::int32_t unitsInCall_;
};

}  // namespace

Sections::Sections(const RowProblem& problem, const std::stop_token& stop,
                   const std::function<void(double)>& onProgress)
    : problem_(problem) {
    const double units =
        std::accumulate(problem.tasks.begin(), problem.tasks.end(), 1.0, [](double sum, const RowTask& task) {
            return sum + task.units * static_cast<double>(task.reads.size() + task.readers.size() + 1) / 3;
        });
    const auto longest =
        std::clamp(static_cast<std::int32_t>(std::sqrt(sectionWork / units)), 1, longestSection);
    RowState state(problem);
    for (const LayerIndex first : problem.tasks.indexes()) {
        const std::int32_t whole = problem.tasks[first].units;
        const LayerIndex end =
            std::min(first + (stop.stop_requested() ? 1 : longest), problem.tasks.nextIndex());
        for (LayerIndex past = first + 1; past <= end; ++past) {
            for (const std::int32_t unitsInCall : {1, 2, 4, past == first + 1 ? whole : 8}) {
                Puller puller(problem, state, unitsInCall);
                puller.run({first, past});
                sections_.push_back({{first, past}, unitsInCall, puller.slowPeak, puller.slow});
                if (puller.fast < puller.slow) {
                    sections_.push_back({{first, past}, unitsInCall, puller.fastPeak, puller.fast});
                }
                state.undo(puller.calls);
            }
        }
        state.run({first, whole});
        onProgress(static_cast<double>(first.value + 1) / static_cast<double>(problem.tasks.size()));
    }
}

Bytes Sections::leastPeak() const {
    IndexedVector<LayerIndex, Bytes> upTo(problem_.tasks.size() + 1,
                                          Bytes(std::numeric_limits<std::int64_t>::max()));
    upTo.front() = problem_.inputs;
    for (const Section& section : sections_) {
        upTo[section.layers.past] =
            std::min(upTo[section.layers.past], std::max(upTo[section.layers.first], section.peak));
    }
    return upTo.back();
}

RowOrder Sections::fastestIn(Bytes room) const {
    struct Way {
        std::int64_t instructions = 0;
        const Section* last = nullptr;
    };
    IndexedVector<LayerIndex, std::optional<Way>> upTo(problem_.tasks.size() + 1);
    upTo.front() = Way();
    for (const Section& section : sections_) {
        const std::optional<Way>& before = upTo[section.layers.first];
        std::optional<Way>& after = upTo[section.layers.past];
        if (before && section.peak <= room &&
            (!after || before->instructions + section.instructions < after->instructions)) {
            after = {before->instructions + section.instructions, &section};
        }
    }
    std::vector<const Section*> chain;
    for (const Section* section = upTo.back().value().last; section != nullptr;
         section = upTo[section->layers.first]->last) {
        chain.insert(chain.begin(), section);
    }
    RowState state(problem_);
    RowOrder order;
    for (const Section* section : chain) {
        Puller puller(problem_, state, section->unitsInCall);
        puller.run(section->layers);
        order.insert(order.end(), puller.calls.begin(), puller.calls.end());
    }
    return order;
}

}  // namespace arenascope
