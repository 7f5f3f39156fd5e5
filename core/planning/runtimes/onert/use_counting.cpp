#include "core/planning/runtimes/onert/use_counting.h"

#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace arenascope::onert {
namespace {

/// Only the first claim on a source and its last release are events.
class SharedClaims {
public:
    explicit SharedClaims(const std::map<BufferId, BufferId>& sources) : sources_(sources) {}

    void claim(BufferId buffer) {
        if (++holders_[sourceOf(buffer).value] == 1) {
            events.push_back({Event<BufferId>::Claim, sourceOf(buffer)});
        }
    }

    void release(BufferId buffer) {
        if (--holders_[sourceOf(buffer).value] == 0) {
            events.push_back({Event<BufferId>::Release, sourceOf(buffer)});
        }
    }

    std::vector<Event<BufferId>> events;

private:
    [[nodiscard]] BufferId sourceOf(BufferId buffer) const {
        const auto entry = sources_.find(buffer);
        return entry == sources_.end() ? buffer : entry->second;
    }

    const std::map<BufferId, BufferId>& sources_;
    std::unordered_map<std::int32_t, std::int32_t> holders_;
};

struct Tally {
    bool awaitsDefinition = false;
    std::int32_t uses = 0;
};

}  // namespace

std::vector<Event<BufferId>> UseCounting::events() const {
    std::unordered_map<std::int32_t, Tally> tallies;
    for (const BufferId buffer : buffers) {
        tallies[buffer.value] = {};
    }
    const auto forOwn = [&](const std::vector<BufferId>& named, const auto& visit) {
        for (const BufferId buffer : named) {
            if (const auto entry = tallies.find(buffer.value); entry != tallies.end()) {
                visit(buffer, entry->second);
            }
        }
    };
    for (const Turn& turn : turns) {
        forOwn(turn.defines, [](BufferId /*buffer*/, Tally& tally) { tally.awaitsDefinition = true; });
        forOwn(turn.uses, [](BufferId /*buffer*/, Tally& tally) { ++tally.uses; });
    }

    SharedClaims claims(sources);
    forOwn(buffers, [&](BufferId buffer, const Tally& tally) {
        if (!tally.awaitsDefinition) {
            claims.claim(buffer);
        }
    });
    for (const Turn& turn : turns) {
        forOwn(turn.defines, [&](BufferId buffer, Tally& tally) {
            if (std::exchange(tally.awaitsDefinition, false)) {
                claims.claim(buffer);
            }
        });
        forOwn(turn.variables, [&](BufferId buffer, const Tally& /*tally*/) { claims.claim(buffer); });
        forOwn(turn.uses, [&](BufferId buffer, Tally& tally) {
            if (--tally.uses == 0) {
                claims.release(buffer);
            }
        });
    }
    for (const BufferId buffer : unused()) {
        claims.release(buffer);
    }
    return std::move(claims.events);
}

std::vector<BufferId> UseCounting::unused() const {
    std::unordered_set<std::int32_t> used;
    for (const Turn& turn : turns) {
        for (const BufferId buffer : turn.uses) {
            used.insert(buffer.value);
        }
    }
    std::vector<BufferId> found = buffers;
    std::erase_if(found, [&](BufferId buffer) { return used.contains(buffer.value); });
    return found;
}

}  // namespace arenascope::onert
