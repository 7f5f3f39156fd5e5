#pragma once

#include "core/planning/analysis/parts.h"

namespace arenascope {

/// How high a picture draws the unplanned parts, as bands above the arenas. Heights are in the arenas' bytes.
class BandScale {
public:
    BandScale() = default;

    /// Together the bands are as high as `wanted`. But the rest of a process's heap is often a hundred times
    /// its arenas, so it gets only a strip, in which each part can still be seen.
    BandScale(const Plan& plan, double wanted);

    /// Of the first `bytes` of the parts, in the order of `unplannedParts`. It may go past the last.
    [[nodiscard]] double heightOf(Bytes bytes) const;

    [[nodiscard]] bool isToScale() const { return perByte_ == 1 && perBand_ == 0; }

private:
    std::vector<Bytes> parts_;
    double perByte_ = 1;
    double perBand_ = 0;
};

}  // namespace arenascope
