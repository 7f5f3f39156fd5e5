#include "core/planning/analysis/band_scale.h"

#include <algorithm>

#include "core/planning/options/runtime_traits.h"

namespace arenascope {

BandScale::BandScale(const Plan& plan, double wanted) {
    constexpr double stripOfArenas = 0.25;
    constexpr double evenlySharedPart = 0.3;
    for (const UnplannedPart& part : unplannedParts(plan)) {
        parts_.push_back(part.bytes);
    }
    if (parts_.empty()) {
        return;
    }
    const double strip = stripOfArenas * static_cast<double>(plan.totalBytes.value);
    if (traitsOf(plan.schedule.options).needsOperatingSystem && strip > 0 && wanted > strip) {
        perBand_ = evenlySharedPart * strip / static_cast<double>(parts_.size());
        wanted = (1 - evenlySharedPart) * strip;
    }
    perByte_ = wanted / static_cast<double>((plan.requiredBytes - plan.totalBytes).value);
}

double BandScale::heightOf(Bytes bytes) const {
    double height = static_cast<double>(bytes.value) * perByte_;
    for (const Bytes part : parts_) {
        const Bytes inside = std::min(bytes, part);
        height += perBand_ * static_cast<double>(inside.value) / static_cast<double>(part.value);
        bytes -= inside;
    }
    return height;
}

}  // namespace arenascope
