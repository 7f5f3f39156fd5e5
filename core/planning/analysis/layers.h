#pragma once

#include "core/planning/plan.h"

namespace arenascope {

/// One operator's figures. The tensors belong to the plan's model.
struct Layer {
    GraphIndex graph;
    OperatorIndex op;
    StepIndex step;  ///< The first that runs it; invalid in a subgraph that is never called.
    std::string type;
    std::string name;                   ///< Operators have none, so it is that of the first output.
    std::vector<const Tensor*> inputs;  ///< Without the constants.
    std::vector<const Tensor*> outputs;
    Bytes weights;  ///< Its constants in the file. Those that layers share count for the first.
    std::int64_t multiplyAdds = 0;
    std::int64_t instructions = 0;  ///< An estimate for all its calls in one run; 0 if there is none.
    Bytes scratch;
    Bytes tail;  ///< What the runtime keeps for it outside the planned buffers.
    Bytes live;  ///< Of all arenas, in its step.
};

/// What training one operator's weights and bias adds to a step.
struct TrainingCost {
    Bytes gradients;
    Bytes optimizerState;
    Bytes keptInput;  ///< It waits for the backward pass, since the weight gradient is made from it.
    std::int32_t backwardOperators = 0;  ///< The backward pass must come back through this many.
};

/// Whether or not the training plan trains it. The plan must have its model.
TrainingCost trainingCostOf(const Schedule& schedule, OperatorIndex op);

/// In the order in which they run. The plan must have its model.
std::vector<Layer> layersOf(const Plan& plan);

}  // namespace arenascope
