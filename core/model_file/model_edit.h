#pragma once

#include <deque>
#include <set>

#include "core/ir/model.h"

namespace arenascope {

/// What a graph holds after an edit, and where each part comes from.
struct GraphSources {
    GraphIndex graph;  ///< Of the original file. An added graph takes its parts from another.
    /// The tensor or operator of the original file whose other fields it takes; invalid if there is none.
    IndexedVector<TensorIndex, TensorIndex> tensors;
    IndexedVector<OperatorIndex, OperatorIndex> operators;
    /// For an operator without a source, the version of its kind that a runtime must support.
    IndexedVector<OperatorIndex, std::int32_t> versions;
};

/// From the indexes that an edit used, which start with the original's, to those of the written file. What
/// was removed maps to an invalid index.
struct IndexMap {
    IndexedVector<TensorIndex, TensorIndex> tensors;
    IndexedVector<OperatorIndex, OperatorIndex> operators;
};

struct EditedModel {
    ModelPtr model;  ///< Read back from the new file's bytes.
    IndexedVector<GraphIndex, IndexMap> maps;
};

/// Adds, removes and rewires the tensors and operators of a model that was read from a file.
///
/// Indexes do not change while the edit is being made: new parts get the next free ones, and removed parts
/// keep theirs. The written file contains the original's bytes, so weights are shared, and operator versions,
/// custom options, signatures, metadata and unknown fields survive. A tensor keeps its index unless the graph
/// ends up with too few tensors for that. Metadata that holds indexes is the caller's to replace.
class ModelEdit {
public:
    explicit ModelEdit(ModelPtr original);

    /// The calls below apply to this graph; at first it is the main graph.
    void select(GraphIndex graph) { current_ = graph; }

    /// Adds an empty graph, and selects it. It may borrow parts of the original's graph `lender`.
    GraphIndex addGraph(GraphIndex lender);

    /// Adds a tensor or an operator that takes its other fields from one of the lender's.
    TensorIndex borrowTensor(Tensor tensor, TensorIndex like);
    OperatorIndex borrowOperator(Operator op, OperatorIndex like);

    void setInterface(std::vector<TensorIndex> inputs, std::vector<TensorIndex> outputs);

    /// Removed parts are still listed here.
    [[nodiscard]] const Graph& graph() const { return draft_.graphs[current_]; }

    /// The name, type, shapes, quantisation and data of a tensor may be changed, and the operands and options
    /// of an operator. A reference lasts until the next part is added.
    Tensor& operator[](TensorIndex index) { return draft_.graphs[current_].tensors[index]; }
    Operator& operator[](OperatorIndex index) { return draft_.graphs[current_].operators[index]; }

    /// `like` is a tensor of the original that supplies the fields which `Tensor` does not hold. Data that
    /// belongs to a tensor of the original is shared; other data must live as long as the edit (see `keep`).
    TensorIndex addTensor(Tensor tensor, TensorIndex like = {});

    /// A constant of int32 values. Equal constants are added only once.
    TensorIndex addIntegers(const Shape& shape, const std::vector<std::int32_t>& values);

    /// A copy of `data` that lives as long as the edit.
    ConstData keep(ConstData data);

    /// Adds an operator at the end.
    OperatorIndex addOperator(Operator op, std::int32_t version = 1);

    /// Adds a copy of an operator at the end, with its version and custom options.
    OperatorIndex copyOperator(OperatorIndex op);

    void removeOperator(OperatorIndex op);
    void removeTensor(TensorIndex tensor);

    /// Removes the tensors that no remaining operator names and that are no input or output.
    void removeUnusedTensors();

    /// Every operator that reads `from` reads `to` instead.
    void rewireReaders(TensorIndex from, TensorIndex to);

    /// `to` takes the place of `from` among the graph's inputs and outputs and in the signatures, and takes
    /// its name.
    void replaceInInterface(TensorIndex from, TensorIndex to);

    /// The operators that remain, in the order in which they run. Those that are left out are removed.
    void setOrder(std::vector<OperatorIndex> order);

    void setMetadata(const std::string& name, ConstData content) { draft_.metadata[name] = keep(content); }
    void removeMetadata(const std::string& name) { draft_.metadata.erase(name); }

    /// The indexes that the graph's parts would get if the edit were applied now.
    [[nodiscard]] IndexMap indexMap(GraphIndex graph = mainGraph) const;

    /// Fails if the result is no sound model, for instance if an operator names a removed tensor.
    [[nodiscard]] EditedModel apply() const;

private:
    struct GraphState {
        GraphSources sources;
        std::set<TensorIndex> removedTensors;
        std::vector<OperatorIndex> order;
        std::map<std::pair<Shape, std::vector<std::int32_t>>, TensorIndex> integers;
    };

    ModelPtr original_;
    Model draft_;
    IndexedVector<GraphIndex, GraphState> states_;
    GraphIndex current_ = mainGraph;
    std::deque<SharedData> kept_;
};

}  // namespace arenascope
