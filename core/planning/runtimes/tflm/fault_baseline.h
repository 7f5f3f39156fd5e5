#pragma once

#include "core/planning/runtimes/tflm/kernels/preparation.h"

namespace arenascope::tflm {

/// How a model fares with each build of the kernels. We verify a rewrite with our own kernels and the device
/// uses others, so a rewrite must also fare no worse with any of those. Models have the shapes of one pass.
class FaultBaseline {
public:
    explicit FaultBaseline(const Model& original);

    /// `rewritten` may also be a part of the rewrite, down to one operator.
    [[nodiscard]] bool isWorsenedBy(const Model& rewritten) const;

private:
    /// For each of `knownDevices`, the gravest outcome; nothing where the original is right.
    std::vector<std::optional<Outcome>> gravest_;
};

}  // namespace arenascope::tflm
