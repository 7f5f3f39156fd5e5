#include "core/planning/runtimes/tflm/fault_baseline.h"

#include "core/devices/known_devices.h"
#include "core/planning/runtimes/tflm/model_needs.h"

namespace arenascope::tflm {
namespace {

bool isGraver(std::optional<Outcome> one, std::optional<Outcome> other) {
    return one && (!other || *one < *other);
}

std::optional<Outcome> gravestOutcome(const Model& model, const Device& device) {
    std::optional<Outcome> gravest;
    for (const ModelNeeds::OfGraph& graph : needsOf(model, {.device = DeviceOptions::of(device)}).graphs) {
        for (const KernelNeeds& kernel : graph.kernels) {
            if (kernel.fault && isGraver(kernel.fault->outcome, gravest)) {
                gravest = kernel.fault->outcome;
            }
        }
    }
    return gravest;
}

}  // namespace

FaultBaseline::FaultBaseline(const Model& original) {
    for (const Device& device : knownDevices()) {
        gravest_.push_back(gravestOutcome(original, device));
    }
}

bool FaultBaseline::isWorsenedBy(const Model& rewritten) const {
    for (std::size_t index = 0; index < gravest_.size(); ++index) {
        // A model that is refused or computes wrongly there has nothing to lose.
        if (!isGraver(gravest_[index], Outcome::FailedAssertion) &&
            isGraver(gravestOutcome(rewritten, knownDevices()[index]), gravest_[index])) {
            return true;
        }
    }
    return false;
}

}  // namespace arenascope::tflm
