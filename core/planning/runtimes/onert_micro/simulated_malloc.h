#pragma once

#include <limits>

#include "core/planning/runtimes/onert_micro/hole_list.h"

namespace arenascope::onert_micro {

/// How a first-fit malloc cuts its heap. The defaults are those of newlib-nano 3.3 on a 32-bit CPU.
struct MallocRules {
    Bytes grain{4};      ///< A request is rounded up to this.
    Bytes overhead{8};   ///< What a chunk has beyond the rounded request: its size, and padding.
    Bytes alignment{8};  ///< Of the data.
    bool cutsHighEnd = true;
    /// When the heap cannot grow by a whole chunk, a free chunk at its top is grown by what is missing.
    bool extendsFreeTop = false;
};

inline constexpr MallocRules newlibNano33{};
inline constexpr MallocRules newlibNano43{.cutsHighEnd = false, .extendsFreeTop = true};

/// A request takes the lowest free chunk that is large enough. If there is none, the heap grows by the whole
/// chunk, even when its top is free. The heap never shrinks, and a freed chunk joins its free neighbours.
class SimulatedMalloc {
public:
    static constexpr Bytes unlimited{std::numeric_limits<std::int64_t>::max()};

    explicit SimulatedMalloc(const MallocRules& rules, Bytes limit = unlimited)
        : rules_(rules), limit_(limit) {}

    /// Where the real malloc would return null, this one grows past the limit.
    Chunk take(Bytes request);
    void free(Chunk chunk) { holes_.add(chunk); }

    [[nodiscard]] Bytes dataOffsetOf(Chunk chunk) const;
    [[nodiscard]] Bytes top() const { return top_; }
    [[nodiscard]] bool hasFailed() const { return top_ > limit_; }

    /// A measure of the time spent so far that is the same on every computer.
    [[nodiscard]] std::int64_t work() const { return work_; }

private:
    Chunk grow(Bytes size);

    MallocRules rules_;
    Bytes limit_;
    Bytes top_;
    HoleList holes_;
    std::int64_t work_ = 0;
};

}  // namespace arenascope::onert_micro
