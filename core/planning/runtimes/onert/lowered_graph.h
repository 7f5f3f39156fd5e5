#pragma once

#include <set>

#include "core/ir/model.h"
#include "core/planning/options/plan_options.h"
#include "core/planning/runtimes/hash_order.h"

namespace arenascope::onert {

/// The file's tensors keep their numbers, and the operands that onert adds follow them.
using OperandIndex = Index<struct LoweredOperandTag>;

/// `Kernels` is onert's `cpu` backend, or `train`. `Builtin` has control flow, custom operators and the
/// copies between backends. `Ggml` has the operators that read ggml blocks.
enum class Backend : std::int8_t { Kernels, Builtin, Ggml };

struct LoweredOperand {
    TensorIndex tensor;       ///< The file's tensor that this operand is, or is a copy of.
    OperatorIndex copiedFor;  ///< Valid for an operator's own copy of a shared constant.
    bool constant = false;
    std::optional<Backend> owner;  ///< Nobody owns a variable tensor.
    OperatorIndex producer;
    HashOrder<OperatorIndex> readers;
};

struct LoweredOperator {
    std::vector<OperandIndex> inputs;  ///< By the file's slots.
    std::vector<OperandIndex> outputs;
    Backend backend = Backend::Kernels;
};

/// The part of a graph that one backend sees. It has the backend's own operators, and only those count as
/// readers of a tensor.
struct PartialGraph {
    HashOrder<OperandIndex> operands;
    HashOrder<OperatorIndex> operators;
    IndexedVector<OperandIndex, HashOrder<OperatorIndex>> readers;
};

/// A graph after onert's passes. They fold and fuse nothing, but they add and remove operands and Permute
/// operators, which changes the order of onert's hash tables. That order decides the execution order.
class LoweredGraph {
public:
    /// For training, the target, the loss and its operator get the numbers that TrainingGraph gives them.
    LoweredGraph(const Graph& graph, Mode mode);

    IndexedVector<OperandIndex, LoweredOperand> operands;
    IndexedVector<OperatorIndex, LoweredOperator> operators;

    /// The order of running, without the Permute operators.
    [[nodiscard]] std::vector<OperatorIndex> executionOrder() const;

    [[nodiscard]] PartialGraph partialGraph(Backend backend) const;

    /// Training sorts a backend's operators once more, and plans along that order.
    [[nodiscard]] std::vector<OperatorIndex> planningOrder(const PartialGraph& part) const;

    /// The `train` backend's partial graph, after the copy that training makes of it.
    [[nodiscard]] PartialGraph trainedPart() const;

    /// The constants as a checkpoint of training lists them; a shared one comes once for each reader.
    [[nodiscard]] std::vector<TensorIndex> checkpointOrder() const;

private:
    void load(const Graph& graph, Mode mode);
    void copyTables();
    void addLoss();
    void separateOddOutputs();
    void copySharedConstants();
    void assignOwners();
    void insertPermutes();
    void insertPermute(OperandIndex source, Backend other, bool isOutput);
    void removePermutes();

    OperandIndex addOperand(LoweredOperand operand);
    OperatorIndex addOperator(LoweredOperator op);
    void moveReader(OperatorIndex reader, OperandIndex from, OperandIndex to);

    HashOrder<OperandIndex> operandTable_;
    HashOrder<OperatorIndex> operatorTable_;
    std::vector<OperandIndex> inputs_;
    std::vector<OperandIndex> outputs_;
    std::set<OperandIndex> outputCopies_;
    OperatorIndex firstPermute_;
    OperatorIndex firstRemovablePermute_;
};

}  // namespace arenascope::onert
