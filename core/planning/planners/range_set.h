#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "core/base/bytes.h"
#include "core/planning/planners/effort.h"

namespace arenascope::planners {

/// A set of addresses. Ranges that touch are merged, so a tightly packed stack of any height is one range.
class RangeSet {
public:
    struct Range {
        Bytes begin;
        Bytes end;
    };

    /// Searches upwards through a set, and never reads again the ranges that it has passed.
    struct Cursor {
        std::span<const Range> ahead;

        /// The lowest address from `from` on at which `size` bytes are not in the set. `from` must not be
        /// below an earlier result. Adds to `work`.
        Bytes nextGap(Bytes from, Bytes size, Work& work) {
            constexpr Work workOfLookUp = 12;
            work += workOfLookUp;
            // The range is usually near, so the stretch to bisect starts short and doubles.
            std::size_t stretch = 1;
            for (; stretch <= ahead.size() && ahead[stretch - 1].end <= from; stretch *= 2) {
                ahead = ahead.subspan(stretch);
            }
            const auto near = ahead.first(std::min(stretch - 1, ahead.size()));
            ahead = ahead.subspan(std::ranges::upper_bound(near, from, {}, &Range::end) - near.begin());
            for (; !ahead.empty() && ahead.front().begin < from + size; ahead = ahead.subspan(1)) {
                from = ahead.front().end;
                ++work;
            }
            return from;
        }
    };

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

    /// Valid until the set changes.
    [[nodiscard]] Cursor cursor() const { return {ranges_}; }

private:
    std::vector<Range> ranges_;
};

}  // namespace arenascope::planners
