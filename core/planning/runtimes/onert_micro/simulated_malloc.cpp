#include "core/planning/runtimes/onert_micro/simulated_malloc.h"

#include <algorithm>

namespace arenascope::onert_micro {

Chunk SimulatedMalloc::take(Bytes request) {
    // Passing over this many holes takes about as long as the rest of a call.
    constexpr std::int64_t holesPerCall = 16;
    const Bytes smallest = rules_.grain + rules_.overhead;
    const Bytes size = std::max(alignUp(request, rules_.grain) + rules_.overhead, smallest);
    const auto [hole, passed] = holes_.lowestOfAtLeast(size);
    work_ += 1 + passed / holesPerCall;
    if (!hole) {
        return grow(size);
    }
    const Chunk whole = holes_.at(*hole);
    const Bytes rest = whole.size - size;
    if (rest < smallest) {
        holes_.remove(*hole);
        return whole;
    }
    if (rules_.cutsHighEnd) {
        holes_.shrink(*hole, {whole.start, rest});
        return {whole.start + rest, size};
    }
    holes_.shrink(*hole, {whole.start + size, rest});
    return {whole.start, size};
}

Chunk SimulatedMalloc::grow(Bytes size) {
    Chunk chunk{top_, size};
    if (const auto highest = holes_.highest();
        rules_.extendsFreeTop && chunk.end() > limit_ && highest && holes_.at(*highest).end() == top_) {
        chunk.start = holes_.at(*highest).start;
        holes_.remove(*highest);
    }
    top_ = chunk.end();
    return chunk;
}

Bytes SimulatedMalloc::dataOffsetOf(Chunk chunk) const {
    const Bytes mostPadding = rules_.alignment - rules_.grain;
    return alignUp(chunk.start + rules_.overhead - mostPadding, rules_.alignment);
}

}  // namespace arenascope::onert_micro
