#pragma once

#include "core/devices/device.h"
#include "core/ir/training_settings.h"
#include "core/ir/what_if/what_if.h"
#include "core/planning/problem.h"

namespace arenascope {

enum class Runtime : std::int8_t { Onert, OnertMicro, Tflm, Ideal, Compiled };
constexpr auto namesOf(Runtime /*tag*/) {
    return Names{"onert", "onert-micro", "tflm", "ideal", "compiled"};
}

enum class Mode : std::int8_t { Inference, Training };
constexpr auto namesOf(Mode /*tag*/) {
    return Names{"inference", "training"};
}

enum class Executor : std::int8_t { Linear, Dataflow };
constexpr auto namesOf(Executor /*tag*/) {
    return Names{"linear", "dataflow"};
}

/// Which graph runs, and on inputs of what size.
struct ShapeOptions {
    std::string signature;
    std::map<std::string, Shape> inputs;  ///< By an input's index or name.
    std::optional<std::int32_t> batch;
    std::optional<std::int32_t> context;  ///< The tokens that a language model's cache holds.

    bool operator==(const ShapeOptions&) const = default;
};

struct RuntimeOptions {
    std::optional<Runtime> name;
    std::optional<Planner> planner;
    Executor executor = Executor::Linear;
    bool keepInput = false;
    bool overlap = false;
    std::optional<Bytes> alignment;
    std::optional<Bytes> heapHeader;
    std::map<std::string, Bytes> scratch;  ///< By an operator's index or type.
    std::optional<Bytes> persistent;
    std::optional<std::int32_t> cores;  ///< The threads that the processor runs at once.
    bool mapsWeights = false;           ///< The constants stay in the mapped file, and off the heap.
    bool inputRows = false;             ///< The application hands over the input row by row.

    bool operator==(const RuntimeOptions&) const = default;
};

struct TrainingOptions {
    Mode mode = Mode::Inference;
    std::optional<std::int32_t> trainLayers;  ///< 0 for all.
    TrainableOps trainableOps;                ///< If not empty, it replaces `trainLayers`.
    std::optional<Loss> loss;
    std::optional<Optimizer> optimizer;
    bool layerScope = false;
    bool recompute = false;
    std::optional<Bytes> recomputeFor;  ///< Stands in for the budget in the search for what to recompute.
    std::optional<std::int32_t> microBatch;

    bool operator==(const TrainingOptions&) const = default;
};

struct DeviceOptions {
    std::string board;       ///< Only a name: `onBoard` has put the board's figures into the other options.
    std::optional<Cpu> cpu;  ///< Absent if the user has named no device; the sizes are then the host's.
    std::optional<KernelLibrary> kernels;
    std::optional<Malloc> malloc;
    /// Absent if the user has named none. What we write must then suit every SDK, on a board too.
    std::optional<Sdk> sdk;
    Sdk sdkOfBoard = Sdk::Upstream;  ///< Stands in for an absent `sdk`. `onBoard` sets it.

    /// Names all that sets the device's sizes under TFLite Micro.
    static DeviceOptions of(const Device& device) {
        return {.cpu = device.cpu, .kernels = device.kernels, .sdk = device.sdk};
    }

    /// With the CPU's usual choices for what is absent.
    [[nodiscard]] Device resolved() const {
        Device device = usualDevice(cpu.value_or(Cpu::Host), sdk.value_or(sdkOfBoard));
        device.kernels = kernels.value_or(device.kernels);
        device.malloc = malloc.value_or(device.malloc);
        return device;
    }
    bool operator==(const DeviceOptions&) const = default;
};

constexpr std::string_view modelInFlash = "flash";
constexpr std::string_view modelInRam = "ram";

/// The memory that there is. Only the verdict and the searches read it; no runtime's rules do.
struct BudgetOptions {
    std::optional<Bytes> ram;
    std::vector<Bank> banks;  ///< The fastest first. If there are any, they count in the place of `ram`.
    Bytes reserve;            ///< RAM that the rest of the firmware needs.
    std::optional<Bytes> flash;
    Bytes flashReserve;
    std::string modelIn;  ///< One of the two words above, or a bank's name. Empty for flash.

    [[nodiscard]] bool limitsRam() const { return ram || !banks.empty(); }
    bool operator==(const BudgetOptions&) const = default;
};

/// What a user asks of a plan; option_table.cpp describes each option. What is absent takes its default from
/// the model or the runtime. In a finished plan the runtime and the planner are filled in, and for training
/// also the batch, the loss and the optimizer.
struct PlanOptions {
    ShapeOptions shapes;
    RuntimeOptions runtime;
    TrainingOptions training;
    DeviceOptions device;
    BudgetOptions budget;
    WhatIfOptions whatIf;

    bool operator==(const PlanOptions&) const = default;
};

}  // namespace arenascope
