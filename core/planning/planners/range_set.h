#pragma once

#include <algorithm>
#include <vector>

#include "core/base/bytes.h"
#include "core/planning/planners/effort.h"

namespace arenascope::planners {

/// A set of addresses. Ranges that touch are merged, so a tightly packed stack of any height is one range.
class RangeSet {
public:
    [[nodiscard]] bool empty() const { return ranges_.empty(); }

    void add(Bytes begin, Bytes end) {
        const auto first = std::ranges::lower_bound(ranges_, begin, {}, &Range::end);
        auto past = first;
        for (; past != ranges_.end() && past->begin <= end; ++past) {
            begin = std::min(begin, past->begin);
            end = std::max(end, past->end);
        }
        if (first == past) {
            ranges_.insert(first, {begin, end});
        } else {
            *first = {begin, end};
            ranges_.erase(first + 1, past);
        }
    }

    /// The lowest address from `from` on at which `size` bytes are not in the set. Adds to `work`.
    [[nodiscard]] Bytes nextGap(Bytes from, Bytes size, Work& work) const {
        constexpr Work workOfBisection = 12;
        work += workOfBisection;
        auto range = std::ranges::upper_bound(ranges_, from, {}, &Range::end);
        for (; range != ranges_.end() && range->begin < from + size; ++range) {
            from = range->end;
            ++work;
        }
        return from;
    }

private:
    struct Range {
        Bytes begin;
        Bytes end;
    };

    std::vector<Range> ranges_;
};

}  // namespace arenascope::planners
