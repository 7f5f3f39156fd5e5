#include "core/planning/runtimes/onert_micro/hole_list.h"

#include <algorithm>

namespace arenascope::onert_micro {

HoleList::Search HoleList::lowestOfAtLeast(Bytes size) {
    std::int64_t passed = 0;
    for (std::size_t group = 0; group < groups_.size(); ++group) {
        auto& [holes, sizeLimit] = groups_[group];
        if (sizeLimit >= size) {
            const auto hole = std::ranges::find_if(holes, [&](Chunk each) { return each.size >= size; });
            if (hole != holes.end()) {
                const std::int64_t index = hole - holes.begin();
                return {Place{group, static_cast<std::size_t>(index)}, passed + index};
            }
            sizeLimit = size - 1_B;
        }
        passed += std::ssize(holes);
    }
    return {std::nullopt, passed};
}

std::optional<HoleList::Place> HoleList::highest() const {
    return groups_.empty() ? std::nullopt
                           : std::optional(Place{groups_.size() - 1, groups_.back().holes.size() - 1});
}

void HoleList::remove(Place place) {
    std::vector<Chunk>& holes = groups_[place.group].holes;
    holes.erase(holes.begin() + static_cast<std::ptrdiff_t>(place.index));
    if (holes.empty()) {
        groups_.erase(groups_.begin() + static_cast<std::ptrdiff_t>(place.group));
    }
}

void HoleList::add(Chunk chunk) {
    constexpr std::ptrdiff_t longestGroup = 512;
    std::optional<Place> lower = below(chunk.end() + 1_B);
    if (lower && at(*lower).start == chunk.end()) {
        chunk.size += at(*lower).size;
        remove(*lower);
        lower = below(chunk.start);
    }
    if (groups_.empty()) {
        groups_.emplace_back();
    }
    const auto group = groups_.begin() + static_cast<std::ptrdiff_t>(lower ? lower->group : 0);
    std::vector<Chunk>& holes = group->holes;
    if (lower && at(*lower).end() == chunk.start) {
        chunk.size = holes[lower->index].size += chunk.size;
    } else {
        holes.insert(holes.begin() + static_cast<std::ptrdiff_t>(lower ? lower->index + 1 : 0), chunk);
    }
    group->sizeLimit = std::max(group->sizeLimit, chunk.size);
    if (std::ssize(holes) > longestGroup) {
        Group upper{{holes.begin() + longestGroup / 2, holes.end()}, group->sizeLimit};
        holes.resize(longestGroup / 2);
        groups_.insert(group + 1, std::move(upper));
    }
}

std::optional<HoleList::Place> HoleList::below(Bytes address) const {
    const auto past = std::ranges::lower_bound(groups_, address, {},
                                               [](const Group& group) { return group.holes.front().start; });
    if (past == groups_.begin()) {
        return std::nullopt;
    }
    const std::vector<Chunk>& holes = std::prev(past)->holes;
    return Place{static_cast<std::size_t>(past - groups_.begin() - 1),
                 static_cast<std::size_t>(std::ranges::lower_bound(holes, address, {}, &Chunk::start) -
                                          holes.begin() - 1)};
}

}  // namespace arenascope::onert_micro
