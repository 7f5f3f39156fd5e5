#include "core/planning/runtimes/onert/use_counting.h"

#include <algorithm>
#include <utility>

namespace arenascope::onert {
namespace {

struct Tally {
    bool isOwn = false;
    bool awaitsDefinition = false;
    std::int32_t uses = 0;
    std::int32_t holders = 0;  ///< Claims on it and on its aliases that are not released.
};

/// The definitions and uses of an arena's buffers. It spans only their own ids, since a model may have
/// thousands of arenas.
class Tallies {
public:
    explicit Tallies(const UseCounting& counting) {
        if (counting.buffers.empty()) {
            return;
        }
        const auto [lowest, highest] = std::ranges::minmax(counting.buffers);
        ids_ = {lowest, highest + 1};
        tallies_.resize(ids_.past.value - lowest.value);
        for (const BufferId buffer : counting.buffers) {
            (*this)[buffer].isOwn = true;
        }
        for (const Turn& turn : counting.turns) {
            forOwn(turn.defines, [](BufferId /*buffer*/, Tally& tally) { tally.awaitsDefinition = true; });
            forOwn(turn.uses, [](BufferId /*buffer*/, Tally& tally) { ++tally.uses; });
        }
    }

    Tally& operator[](BufferId buffer) { return tallies_[buffer.value - ids_.first.value]; }

    template <typename Visit>
    void forOwn(const std::vector<BufferId>& named, const Visit& visit) {
        for (const BufferId buffer : named) {
            if (ids_.contains(buffer) && (*this)[buffer].isOwn) {
                visit(buffer, (*this)[buffer]);
            }
        }
    }

    std::vector<BufferId> unusedOf(std::vector<BufferId> buffers) {
        std::erase_if(buffers, [&](BufferId buffer) { return (*this)[buffer].uses > 0; });
        return buffers;
    }

private:
    IndexRange<BufferId> ids_;
    std::vector<Tally> tallies_;
};

}  // namespace

void UseCounting::addEventsTo(Arena& arena) const {
    Tallies tallies(*this);
    const std::vector<BufferId> neverUsed = tallies.unusedOf(buffers);
    StepIndex step;
    // Only the first claim on a source and its last release are events.
    const auto sourceOf = [&](BufferId buffer) {
        return sources.contains(buffer) ? sources.at(buffer) : buffer;
    };
    const auto claim = [&](BufferId buffer) {
        if (const BufferId source = sourceOf(buffer); ++tallies[source].holders == 1) {
            arena.events.push_back({Event<BufferId>::Claim, source});
            arena.counting.causes.push_back(step);
        }
    };
    const auto release = [&](BufferId buffer) {
        if (const BufferId source = sourceOf(buffer); --tallies[source].holders == 0) {
            arena.events.push_back({Event<BufferId>::Release, source});
            arena.counting.causes.push_back(step);
        }
    };

    for (const BufferId buffer : buffers) {
        if (!tallies[buffer].awaitsDefinition) {
            claim(buffer);
        }
    }
    for (const Turn& turn : turns) {
        step = turn.step;
        tallies.forOwn(turn.defines, [&](BufferId buffer, Tally& tally) {
            if (std::exchange(tally.awaitsDefinition, false)) {
                claim(buffer);
            }
        });
        tallies.forOwn(turn.variables, [&](BufferId buffer, const Tally& /*tally*/) { claim(buffer); });
        tallies.forOwn(turn.uses, [&](BufferId buffer, Tally& tally) {
            arena.counting.uses.push_back({step, buffer});
            if (--tally.uses == 0) {
                release(buffer);
            }
        });
    }
    step = {};
    std::ranges::for_each(neverUsed, release);
}

std::vector<BufferId> UseCounting::unused() const {
    return Tallies(*this).unusedOf(buffers);
}

}  // namespace arenascope::onert
