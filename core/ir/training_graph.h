#pragma once

#include "core/base/sentence.h"
#include "core/ir/model.h"
#include "core/ir/training_settings.h"

namespace arenascope {

/// An operator's forward or its backward.
struct TrainingNode {
    OperatorIndex op;
    bool backward = false;
    bool operator==(const TrainingNode&) const = default;
};

/// Who writes and who reads one value or gradient: forward nodes in file order, then backward nodes as run.
struct UseDefChain {
    std::vector<TrainingNode> definitions;
    std::vector<TrainingNode> uses;
};

enum class BackwardRules : std::int8_t {
    /// Only gradients that lead to a trained weight, and only the values that our kernels read.
    Minimal,
    /// onert's: every weighted operator from the first listed one on, a gradient for every input, and a fixed
    /// set of values for each type of operator.
    ByOperatorType,
    /// onert-micro's: every operator from the last back to the first listed one, whether or not it leads to a
    /// trained weight, with a gradient for every input but those of that first operator.
    WholeRange,
};

/// What one operator's backward reads and writes, besides its output's gradient.
struct BackwardOperator {
    OperatorIndex op;
    std::vector<std::size_t> gradients;   ///< The input slots that get one, weights included; rising.
    std::vector<std::size_t> keptInputs;  ///< The slots whose values it reads; no constants.
    bool keepsOutput = false;
    std::vector<std::size_t> readConstants;  ///< The slots of the weights and parameters that it reads.
    bool readsMask = false;  ///< In the place of its output: a bit for each value that its ReLU let through.
    bool readsPositions = false;  ///< In the place of a max pool's input: a byte for each maximum.
};

/// A graph with a loss added behind its first output, and the backward pass that trains some of it.
struct TrainingGraph {
    /// `listed` comes from `listedOperators`. Fails only for a graph without a computed output.
    TrainingGraph(const Model& model, GraphIndex entry, const TrainableOps& listed, BackwardRules rules);

    /// The model's tensors and operators under their own indexes, then `target`, `loss` and `lossOperator`.
    Graph graph;
    TensorIndex prediction;
    TensorIndex target;
    TensorIndex loss;            ///< A float for each sample.
    OperatorIndex lossOperator;  ///< Reads the prediction and the target.

    TrainableOps trained;  ///< The listed operators that have weights and that the loss depends on.
    /// In the order of running, the loss first; cut to what training needs, so empty if that is nothing.
    std::vector<BackwardOperator> backward;
    IndexedVector<TensorIndex, UseDefChain> values;
    IndexedVector<TensorIndex, UseDefChain> gradients;

    /// "operator 3 (CONV_2D)", "the backward of operator 3 (CONV_2D)", "the loss".
    [[nodiscard]] std::string label(TrainingNode node) const;

    /// Why our kernels cannot run this backward pass, with the operator and what to try instead.
    [[nodiscard]] std::optional<Sentence> refusal() const;
};

void requireTrainingOutput(const Model& model, GraphIndex entry);

/// CONV_2D, DEPTHWISE_CONV_2D and FULLY_CONNECTED.
bool isWeighted(OpCode code);

/// Those, and GRU: the operators whose weights a real runtime trains.
bool hasTrainableWeights(OpCode code);

/// The slots of an operator's constant weights and biases that `part` trains. Only the minimal rules train
/// norms, TRANSPOSE_CONV and BATCH_MATMUL.
std::vector<std::size_t> trainedSlots(const Graph& graph, const Operator& op, TrainedPart part,
                                      BackwardRules rules = BackwardRules::Minimal);

/// `chosen` if it is not empty, else the last `layers` operators, weighted or not, with 0 for all. Refuses an
/// index that the graph lacks.
TrainableOps listedOperators(const Model& model, GraphIndex entry, std::int32_t layers,
                             const TrainableOps& chosen);

/// The operator's index in the user's file, by which an option names it.
OperatorIndex indexInOptions(const Model& model, OperatorIndex op);

/// "3:bias,5:all".
std::string trainableOpsText(const TrainableOps& operators);

/// What to try if the backward pass cannot go through `op`: "train only the last 3 operators (...)".
Sentence adviceToSkip(const Graph& graph, OperatorIndex op);

}  // namespace arenascope
