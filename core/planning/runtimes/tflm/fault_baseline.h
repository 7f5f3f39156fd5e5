#pragma once

#include "core/planning/runtimes/tflm/kernels/preparation.h"

namespace arenascope::tflm {

/// How a model fares with each build of the kernels. We verify a rewrite with our own kernels and the device
/// uses others, so a rewrite must also fare no worse with any of those. Models have the shapes of one pass.
class FaultBaseline {
public:
    /// If the user has named an SDK, only its builds count.
    FaultBaseline(const Model& original, std::optional<Sdk> named);

    /// `rewritten` may also be a part of the rewrite, down to one operator.
    [[nodiscard]] bool isWorsenedBy(const Model& rewritten) const;

private:
    struct Build {
        Device device;
        std::optional<Outcome> outcome;  ///< Nothing, or a failed assertion.
    };

    /// Those on which the original computes the right results. On the others there is nothing to lose.
    std::vector<Build> builds_;
};

}  // namespace arenascope::tflm
