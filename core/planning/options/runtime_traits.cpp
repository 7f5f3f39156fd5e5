#include "core/planning/options/runtime_traits.h"

#include <algorithm>

namespace arenascope {

const RuntimeTraits& traitsOf(Runtime runtime) {
    return *std::ranges::find(allRuntimes(), runtime, &RuntimeTraits::runtime);
}

const RuntimeTraits& traitsOf(const PlanOptions& options) {
    return traitsOf(options.runtime.name.value_or(Runtime::Ideal));
}

bool givesSameSizes(const RuntimeTraits& runtime, Device one, const Device& other) {
    one.cpu = other.cpu;
    if (!runtime.hasKernelLibraries) {
        one.simd = other.simd;
        one.kernels = other.kernels;
        one.sdk = other.sdk;
    }
    return !runtime.dependsOnCpu || one == other;
}

Planner plannerOf(const PlanOptions& options) {
    return options.runtime.planner.value_or(options.runtime.overlap ? Planner::Optimal
                                                                    : traitsOf(options).ownPlanner);
}

bool isStock(const PlanOptions& options) {
    return !options.runtime.overlap && !options.training.layerScope &&
           std::ranges::count(traitsOf(options).stockPlanners, options.runtime.planner) > 0;
}

}  // namespace arenascope
