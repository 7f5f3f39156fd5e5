#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <list>
#include <optional>
#include <vector>

namespace arenascope::onert {

/// The order in which libstdc++'s hash tables give back their keys. onert's order of operators and of claims
/// comes from such tables; modelling them makes it the same on every platform.
///
/// The keys form one list in which each bucket's keys are neighbours. A new key goes in front of its bucket,
/// or of the whole list if the bucket is empty. A key's `value` is its hash, and must not be negative.
template <typename Key>
class HashOrder {
public:
    HashOrder() = default;
    HashOrder(HashOrder&&) noexcept = default;
    HashOrder& operator=(HashOrder&&) noexcept = default;

    /// As onert copies a table: key by key into an empty one, which changes the order.
    [[nodiscard]] HashOrder copy() const {
        HashOrder other;
        for (const Key key : keys_) {
            other.add(key);
        }
        return other;
    }

    /// Does nothing if the key is there already.
    void add(Key key) {
        if (contains(key)) {
            return;
        }
        if (keys_.size() == buckets_.size()) {
            grow();
        }
        std::list<Key> node{key};
        placeFirstOf(node);
    }

    void remove(Key key) {
        const Position position = find(key);
        if (position == keys_.end()) {
            return;
        }
        std::optional<Position>& first = buckets_[bucketOf(key)];
        if (first == position) {
            const Position next = std::next(position);
            first =
                next != keys_.end() && bucketOf(*next) == bucketOf(key) ? std::optional(next) : std::nullopt;
        }
        keys_.erase(position);
    }

    [[nodiscard]] bool contains(Key key) const { return find(key) != keys_.end(); }
    [[nodiscard]] std::size_t size() const { return keys_.size(); }
    [[nodiscard]] auto begin() const { return keys_.begin(); }
    [[nodiscard]] auto end() const { return keys_.end(); }

    /// For a loop that changes the table.
    [[nodiscard]] std::vector<Key> snapshot() const { return {keys_.begin(), keys_.end()}; }

private:
    using Position = typename std::list<Key>::const_iterator;

    static constexpr std::array<std::size_t, 24> bucketCounts{
        13,      29,      59,      127,      257,      541,      1109,      2357,
        5087,    10273,   20753,   42043,    85229,    172933,   351061,    712697,
        1447153, 2938679, 5967347, 12117689, 24607243, 49969847, 101473717, 206062531};

    [[nodiscard]] std::size_t bucketOf(Key key) const {
        return static_cast<std::size_t>(key.value) % buckets_.size();
    }

    [[nodiscard]] Position find(Key key) const {
        if (keys_.empty()) {
            return keys_.end();
        }
        const std::size_t bucket = bucketOf(key);
        for (Position at = buckets_[bucket].value_or(keys_.end());
             at != keys_.end() && bucketOf(*at) == bucket; ++at) {
            if (at->value == key.value) {
                return at;
            }
        }
        return keys_.end();
    }

    void placeFirstOf(std::list<Key>& unplaced) {
        const Position key = unplaced.begin();
        std::optional<Position>& first = buckets_[bucketOf(*key)];
        keys_.splice(first.value_or(keys_.begin()), unplaced, key);
        first = key;
    }

    void grow() {
        buckets_.assign(*std::ranges::upper_bound(bucketCounts, buckets_.size()), std::nullopt);
        std::list<Key> unplaced;
        unplaced.swap(keys_);
        while (!unplaced.empty()) {
            placeFirstOf(unplaced);
        }
    }

    std::list<Key> keys_;
    std::vector<std::optional<Position>> buckets_;  ///< The first key of each.
};

}  // namespace arenascope::onert
