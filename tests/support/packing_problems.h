#pragma once

#include <random>

#include "core/planning/problem.h"

/// Problems for the planners, and judges of their answers that share no code with them.
namespace arenascope::testing {

/// Alive from `lower` up to, but without, `upper`.
struct TimedItem {
    std::int32_t lower = 0;
    std::int32_t upper = 0;
    std::int64_t size = 0;
};

/// Items that start together are claimed in the order given.
Problem problemWith(const std::vector<TimedItem>& items);

struct ProblemKind {
    std::int32_t items = 0;
    std::int32_t duration = 0;
    std::int32_t largestSize = 0;
    bool aligned = false;
    bool pinned = false;
    bool overlapping = false;
};

Problem randomProblem(std::mt19937& random, const ProblemKind& kind);

/// Pieces that fill `height` bytes at all times, laid down at random. So the optimum is `height`, with no
/// byte to spare.
Problem perfectProblem(std::mt19937& random, std::int32_t duration, std::int32_t height);

using PackedOffsets = IndexedVector<ItemIndex, Bytes>;

/// Empty if the offsets keep pins and alignments, and items share bytes only as allowed.
std::string faultIn(const Problem& problem, const PackedOffsets& offsets);

Bytes packedHeight(const Problem& problem, const PackedOffsets& offsets);

/// Tries every offset for every item.
Bytes bruteForceHeight(const Problem& problem);

}  // namespace arenascope::testing
