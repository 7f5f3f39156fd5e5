#include "core/planning/runtimes/onert_micro/simulated_malloc.h"

#include <algorithm>

namespace arenascope::onert_micro {

Chunk SimulatedMalloc::take(Bytes request) {
    // Passing over this many holes takes about as long as the rest of a call.
    constexpr std::int64_t holesPerCall = 16;
    const Bytes smallest = rules_.grain + rules_.overhead;
    const Bytes size = std::max(alignUp(request, rules_.grain) + rules_.overhead, smallest);
    const auto hole = std::ranges::find_if(holes_, [&](Chunk each) { return each.size >= size; });
    work_ += 1 + (hole - holes_.begin()) / holesPerCall;
    if (hole == holes_.end()) {
        return grow(size);
    }
    const Chunk whole = *hole;
    if (whole.size - size < smallest) {
        holes_.erase(hole);
        return whole;
    }
    hole->size -= size;
    if (rules_.cutsHighEnd) {
        return {hole->end(), size};
    }
    hole->start += size;
    return {whole.start, size};
}

Chunk SimulatedMalloc::grow(Bytes size) {
    Chunk chunk{top_, size};
    if (rules_.extendsFreeTop && chunk.end() > limit_ && !holes_.empty() && holes_.back().end() == top_) {
        chunk.start = holes_.back().start;
        holes_.pop_back();
    }
    top_ = chunk.end();
    return chunk;
}

void SimulatedMalloc::free(Chunk chunk) {
    auto above = std::ranges::lower_bound(holes_, chunk.start, {}, &Chunk::start);
    if (above != holes_.end() && above->start == chunk.end()) {
        chunk.size += above->size;
        above = holes_.erase(above);
    }
    if (above != holes_.begin() && std::prev(above)->end() == chunk.start) {
        std::prev(above)->size += chunk.size;
    } else {
        holes_.insert(above, chunk);
    }
}

Bytes SimulatedMalloc::dataOffsetOf(Chunk chunk) const {
    const Bytes mostPadding = rules_.alignment - rules_.grain;
    return alignUp(chunk.start + rules_.overhead - mostPadding, rules_.alignment);
}

}  // namespace arenascope::onert_micro
