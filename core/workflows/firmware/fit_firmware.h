#pragma once

#include "core/planning/firmware/firmware.h"
#include "core/workflows/remedies/remedies.h"

namespace arenascope {

struct FirmwareFit {
    Firmware given;
    /// How to rewrite some of the models, by their position in `given`. Empty if a new order is enough, or if
    /// nothing helps.
    std::map<std::size_t, Remedy> rewrites;
    std::vector<std::size_t> order;  ///< In which to allocate the models then, as positions in `given`.
    Firmware result;                 ///< With all of this done. The same as `given` if that fits.
};

/// Tries the best order first. Then it shrinks the model that sets the size, at the least cost that is
/// enough, and goes on while the firmware does not fit and another model has come to set its size.
FirmwareFit fitFirmware(const std::vector<ModelPtr>& models, const PlanOptions& options,
                        const std::stop_token& stop = {});

}  // namespace arenascope
