#include "core/planning/options/runtime_traits.h"

#include <algorithm>
#include <limits>

namespace arenascope {

const std::vector<RuntimeTraits>& allRuntimes() {
    using enum ModelFormat;
    constexpr Bytes largestUnsigned(std::numeric_limits<std::uint32_t>::max());
    constexpr Bytes largestSigned(std::numeric_limits<std::int32_t>::max());
    static const std::vector<RuntimeTraits> table{
        {.runtime = Runtime::Onert,
         .needsOperatingSystem = true,
         .formats = {Circle, Tflite},
         .loadsPackages = true,
         .fixedAlignment = {{Mode::Inference, 1_B}, {Mode::Training, 16_B}},
         .ownPlanner = Planner::Wic,
         .stockPlanners = {Planner::Wic, Planner::FirstFit, Planner::Bump},
         .options = {"executor", "layer-scope", "cores", "map-weights"},
         .largestArena = largestUnsigned,
         .emptyClaimsDisplace = true,
         .resizes = true,
         .trains = true,
         .backwardRules = BackwardRules::ByOperatorType},
        {.runtime = Runtime::OnertMicro,
         .dependsOnCpu = true,
         .formats = {Circle},
         .ownPlanner = Planner::Heap,
         .stockPlanners = {Planner::Heap},
         .options = {"keep-input"},
         .largestArena = largestUnsigned,
         .trains = true,
         .trainsParts = true,
         .samplesOneByOne = true,
         .readsTrainingConfig = true,
         .backwardRules = BackwardRules::WholeRange},
        {.runtime = Runtime::Tflm,
         .dependsOnCpu = true,
         .hasKernelLibraries = true,
         .formats = {Tflite},
         .fixedAlignment = {{Mode::Inference, 16_B}, {Mode::Training, 16_B}},
         .ownPlanner = Planner::Greedy,
         .stockPlanners = {Planner::Greedy},
         .options = {"persistent"},
         .largestArena = largestSigned,
         .readsOfflinePlan = true,
         .ignoresNames = true,
         .hasOneBlock = true},
        {.runtime = Runtime::Ideal,
         .ships = false,
         .searchesSchedule = true,
         .formats = {Circle, Tflite},
         .options = {"keep-input", "recompute", "recompute-for", "micro-batch"},
         .resizes = true,
         .placesBuffersInBanks = true,
         .trains = true,
         .trainsParts = true},
        {.runtime = Runtime::Compiled,
         .generatesCode = true,
         .formats = {Circle, Tflite},
         .fixedAlignment = {{Mode::Training, 4_B}},
         .stockPlanners = {Planner::Optimal},
         .options = {"input-rows", "recompute", "recompute-for", "micro-batch"},
         .lacks = {"overlap", "alignment", "heap-header", "scratch"},
         .resizes = true,
         .trains = true,
         .trainsParts = true}};
    return table;
}

const RuntimeTraits& traitsOf(Runtime runtime) {
    return *std::ranges::find(allRuntimes(), runtime, &RuntimeTraits::runtime);
}

const RuntimeTraits& traitsOf(const PlanOptions& options) {
    return traitsOf(options.runtime.name.value_or(Runtime::Ideal));
}

bool givesSameSizes(const RuntimeTraits& runtime, Device one, const Device& other) {
    one.cpu = other.cpu;
    if (runtime.generatesCode) {
        return (one.kernels == other.kernels &&
                (one.kernels == KernelLibrary::Reference || one.simd == other.simd));
    }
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
    if (traitsOf(options).generatesCode) {
        return true;
    }
    return !options.runtime.overlap && !options.training.layerScope &&
           std::ranges::count(traitsOf(options).stockPlanners, options.runtime.planner) > 0;
}

}  // namespace arenascope
