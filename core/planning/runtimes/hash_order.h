#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <iterator>
#include <vector>

namespace arenascope {

/// The number of buckets that a hash table of libstdc++ takes when its keys outnumber those it has.
inline std::size_t nextBucketCount(std::size_t buckets) {
    static constexpr std::array<std::size_t, 24> bucketCounts{
        13,      29,      59,      127,      257,      541,      1109,      2357,
        5087,    10273,   20753,   42043,    85229,    172933,   351061,    712697,
        1447153, 2938679, 5967347, 12117689, 24607243, 49969847, 101473717, 206062531};
    return *std::ranges::upper_bound(bucketCounts, buckets);
}

/// The order in which libstdc++'s hash tables give back their keys. onert's order of operators and of claims
/// comes from such tables; modelling them makes it the same on every platform.
///
/// The keys form one list in which each bucket's keys are neighbours. A new key goes in front of its bucket,
/// or of the whole list if the bucket is empty. A key's `value` is its hash, and must not be negative.
template <typename Key>
class HashOrder {
    /// The list is linked by positions in one vector: a large graph has a million tables and keys.
    using Position = std::int32_t;
    static constexpr Position none = -1;

public:
    struct Iterator {
        using value_type = Key;
        using difference_type = std::ptrdiff_t;

        const HashOrder* table = nullptr;
        Position at = none;

        Key operator*() const { return table->nodes_[at].key; }
        Iterator& operator++() {
            at = table->nodes_[at].next;
            return *this;
        }
        void operator++(int) { ++*this; }
        bool operator==(const Iterator&) const = default;
    };

    /// As onert copies a table: key by key into an empty one, which changes the order.
    [[nodiscard]] HashOrder copy() const {
        HashOrder other;
        for (const Key key : *this) {
            other.addNew(key);
        }
        return other;
    }

    /// Does nothing if the key is there already.
    void add(Key key) {
        if (find(key) == none) {
            addNew(key);
        }
    }

    void remove(Key key) {
        const Position position = find(key);
        if (position == none) {
            return;
        }
        const Node node = nodes_[position];
        if (Position& first = buckets_[bucketOf(key)]; first == position) {
            first = isInBucket(node.next, bucketOf(key)) ? node.next : none;
        }
        link(node.previous, node.next);
        --size_;
    }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] Iterator begin() const { return {this, front_}; }
    [[nodiscard]] Iterator end() const { return {this, none}; }

    /// For a loop that changes the table.
    [[nodiscard]] std::vector<Key> snapshot() const {
        std::vector<Key> keys;
        keys.reserve(size_);
        std::ranges::copy(*this, std::back_inserter(keys));
        return keys;
    }

private:
    struct Node {
        Key key;
        Position previous = none;
        Position next = none;
    };

    [[nodiscard]] std::size_t bucketOf(Key key) const {
        return static_cast<std::size_t>(key.value) % buckets_.size();
    }

    [[nodiscard]] bool isInBucket(Position at, std::size_t bucket) const {
        return at != none && bucketOf(nodes_[at].key) == bucket;
    }

    [[nodiscard]] Position find(Key key) const {
        if (size_ == 0) {
            return none;
        }
        const std::size_t bucket = bucketOf(key);
        for (Position at = buckets_[bucket]; isInBucket(at, bucket); at = nodes_[at].next) {
            if (nodes_[at].key.value == key.value) {
                return at;
            }
        }
        return none;
    }

    void link(Position previous, Position next) {
        (previous == none ? front_ : nodes_[previous].next) = next;
        if (next != none) {
            nodes_[next].previous = previous;
        }
    }

    void addNew(Key key) {
        if (size_ == buckets_.size()) {
            grow();
        }
        place(key);
        ++size_;
    }

    void place(Key key) {
        Position& first = buckets_[bucketOf(key)];
        const Position previous = first == none ? none : nodes_[first].previous;
        const Position next = first == none ? front_ : first;
        first = static_cast<Position>(nodes_.size());
        nodes_.push_back({key});
        link(previous, first);
        link(first, next);
    }

    void grow() {
        const std::vector<Key> keys = snapshot();
        buckets_.assign(nextBucketCount(buckets_.size()), none);
        nodes_.clear();
        front_ = none;
        for (const Key key : keys) {
            place(key);
        }
    }

    std::vector<Node> nodes_;        ///< With those of removed keys, until the table grows.
    std::vector<Position> buckets_;  ///< The first key of each.
    Position front_ = none;
    std::size_t size_ = 0;
};

}  // namespace arenascope
