#pragma once

#include "core/ir/training_settings.h"
#include "core/planning/problem.h"

namespace arenascope {

enum class Runtime : std::int8_t { Onert, OnertMicro, Tflm, Ideal };
constexpr auto namesOf(Runtime /*tag*/) {
    return Names{"onert", "onert-micro", "tflm", "ideal"};
}

enum class Mode : std::int8_t { Inference, Training };
constexpr auto namesOf(Mode /*tag*/) {
    return Names{"inference", "training"};
}

enum class Executor : std::int8_t { Linear, Dataflow };
constexpr auto namesOf(Executor /*tag*/) {
    return Names{"linear", "dataflow"};
}

/// The plan options of the command line. What is absent takes its default from the model or the runtime; in a
/// finished plan, runtime and planner are filled in, and for training also batch, loss and optimizer.
struct PlanOptions {
    std::optional<Runtime> runtime;
    std::optional<Planner> planner;
    Mode mode = Mode::Inference;
    Executor executor = Executor::Linear;
    bool keepInput = false;

    std::optional<std::int32_t> trainLayers;  ///< 0 for all.
    TrainableOps trainableOps;                ///< If not empty, it replaces `trainLayers`.
    std::optional<std::int32_t> batch;
    std::optional<Loss> loss;
    std::optional<Optimizer> optimizer;
    bool layerScope = false;
    bool recompute = false;
    std::optional<std::int32_t> microBatch;

    std::string signature;
    std::map<std::string, Shape> shapes;  ///< By an input's index or name.

    std::optional<Bytes> alignment;
    std::optional<Bytes> heapHeader;
    std::map<std::string, Bytes> scratch;  ///< By an operator's index or type.
    std::optional<Bytes> persistent;
    bool overlap = false;

    std::optional<Bytes> budget;
    Bytes reserve;  ///< Taken off the budget.

    bool operator==(const PlanOptions&) const = default;
};

}  // namespace arenascope
