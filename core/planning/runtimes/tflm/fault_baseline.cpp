#include "core/planning/runtimes/tflm/fault_baseline.h"

#include "core/devices/known_devices.h"
#include "core/planning/runtimes/tflm/model_needs.h"

namespace arenascope::tflm {
namespace {

bool isGraver(std::optional<Outcome> one, std::optional<Outcome> other) {
    return one && (!other || *one < *other);
}

std::optional<Outcome> gravestOutcome(const Model& model, const Device& device) {
    const ModelNeeds needs = needsOf(model, {.device = DeviceOptions::of(device)});
    std::optional<Outcome> gravest;
    if (needs.misreadsOfflinePlan) {
        gravest = Outcome::WrongResults;
    }
    for (const ModelNeeds::OfGraph& graph : needs.graphs) {
        for (const KernelNeeds& kernel : graph.kernels) {
            if (kernel.fault && isGraver(kernel.fault->outcome, gravest)) {
                gravest = kernel.fault->outcome;
            }
        }
    }
    return gravest;
}

}  // namespace

FaultBaseline::FaultBaseline(const Model& original, std::optional<Sdk> named) {
    for (const Device& device : knownDevices()) {
        if (named && device.sdk != named) {
            continue;
        }
        if (const auto outcome = gravestOutcome(original, device);
            !isGraver(outcome, Outcome::FailedAssertion)) {
            builds_.push_back({device, outcome});
        }
    }
}

bool FaultBaseline::isWorsenedBy(const Model& rewritten) const {
    return std::ranges::any_of(builds_, [&](const Build& build) {
        return isGraver(gravestOutcome(rewritten, build.device), build.outcome);
    });
}

}  // namespace arenascope::tflm
