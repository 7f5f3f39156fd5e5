#pragma once

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/planning/buffer.h"

namespace arenascope {

/// A buffer's shares as a saved plan lists them, kind by kind.
struct SavedShares {
    struct Overlap {
        BufferId input;
        Bytes distance;
    };
    struct Copy {
        BufferId source;
        Bytes from;
        Bytes to;
        Bytes size;
    };

    explicit SavedShares(const std::vector<Share>& shares) {
        for (const auto& [kind, other, distance, begin, end] : shares) {
            switch (kind) {
                case Share::Alias: aliasOf = other; break;
                case Share::LoopValue: loopValue = other; break;
                case Share::Overlap: overlaps.push_back({other, distance}); break;
                case Share::View: copies.push_back({other, begin - distance, begin, end - begin});
            }
        }
    }

    [[nodiscard]] std::vector<Share> joined() const {
        std::vector<Share> shares;
        for (const auto& [kind, other] : {std::pair{Share::Alias, aliasOf}, {Share::LoopValue, loopValue}}) {
            if (other.valid()) {
                shares.push_back({kind, other});
            }
        }
        for (const auto& [input, distance] : overlaps) {
            shares.push_back({Share::Overlap, input, distance});
        }
        for (const auto& [source, from, to, size] : copies) {
            require(std::max({from, to, size}) <= limits::bufferSize, "a copy lies past the limit of {}",
                    roundedSize(limits::bufferSize));
            shares.push_back({Share::View, source, to - from, to, to + size});
        }
        return shares;
    }

    BufferId aliasOf;
    BufferId loopValue;
    std::vector<Overlap> overlaps;
    std::vector<Copy> copies;
};

}  // namespace arenascope
