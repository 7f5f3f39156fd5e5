#pragma once

#include <optional>
#include <vector>

#include "core/base/bytes.h"

namespace arenascope::onert_micro {

/// A stretch of the heap, with the bytes that malloc keeps for itself. One of no size is no chunk.
struct Chunk {
    Bytes start;
    Bytes size;

    [[nodiscard]] Bytes end() const { return start + size; }
    [[nodiscard]] bool exists() const { return size > 0_B; }
};

/// The free chunks of a heap, by address. A large graph leaves a hundred thousand, so they are kept in short
/// groups: a change moves few of them, and a search skips the groups that have only small ones.
class HoleList {
public:
    /// Valid until the list changes.
    struct Place {
        std::size_t group = 0;
        std::size_t index = 0;
    };

    struct Search {
        std::optional<Place> found;
        std::int64_t passed = 0;  ///< The holes below it, or all of them.
    };

    Search lowestOfAtLeast(Bytes size);
    [[nodiscard]] std::optional<Place> highest() const;
    [[nodiscard]] Chunk at(Place place) const { return groups_[place.group].holes[place.index]; }

    void shrink(Place place, Chunk rest) { groups_[place.group].holes[place.index] = rest; }
    void remove(Place place);

    /// Joins it with its neighbours.
    void add(Chunk chunk);

private:
    struct Group {
        std::vector<Chunk> holes;  ///< Never empty.
        Bytes sizeLimit;           ///< No hole is larger.
    };

    /// The last hole that starts below the address.
    [[nodiscard]] std::optional<Place> below(Bytes address) const;

    std::vector<Group> groups_;
};

}  // namespace arenascope::onert_micro
