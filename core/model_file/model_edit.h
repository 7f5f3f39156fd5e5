#pragma once

#include <deque>
#include <set>

#include "core/ir/model.h"
#include "core/model_file/model_writer.h"

namespace arenascope {

/// Adds, removes and rewires the tensors and operators of a model that was read from a file.
///
/// Indexes do not change while the edit is being made: new parts get the next free ones, and removed parts
/// keep theirs. The written file contains the original's bytes, so weights are shared, and operator versions,
/// custom options, signatures, metadata and unknown fields survive. A tensor keeps its index unless the graph
/// ends up with too few tensors for that. Metadata that holds indexes stays true or goes: an offline plan is
/// dropped by any change to the graphs but new values and names, unless the edit gives offsets of its own.
class ModelEdit {
public:
    explicit ModelEdit(ModelPtr original);

    /// The calls below apply to this graph; at first it is the main graph.
    void select(GraphIndex graph) { current_ = graph; }

    /// Adds an empty graph, and selects it.
    GraphIndex addGraph();
    /// Nothing may call it any more.
    void removeGraph(GraphIndex graph) { states_[graph].isRemoved = true; }
    /// Adds a tensor or an operator that takes its other fields from one of the original's.
    TensorIndex borrowTensor(Tensor tensor, Source<TensorIndex> like);
    OperatorIndex borrowOperator(Operator op, Source<OperatorIndex> like);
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

    /// Removes the tensors that no remaining operator names and that are no input or output.
    void removeUnusedTensors();

    /// `to` takes the place of `from` among the graph's inputs and outputs and in the signatures, and takes
    /// its name.
    void replaceInInterface(TensorIndex from, TensorIndex to);

    /// The operators that remain, in the order in which they run. Those that are left out are removed.
    void setOrder(std::vector<OperatorIndex> order);
    [[nodiscard]] const std::vector<OperatorIndex>& order() const { return states_[current_].order; }
    /// Puts the tensor into a new offline plan. Those that get no offset are left to the runtime.
    void setOffset(TensorIndex tensor, Bytes offset);

    void rename(std::string name) { draft_.name = std::move(name); }
    void setMetadata(const std::string& name, ConstData content) { draft_.metadata[name] = keep(content); }
    void removeMetadata(const std::string& name) { draft_.metadata.erase(name); }

    /// Writes the file and reads it back. Fails if the result is no sound model.
    [[nodiscard]] ModelPtr apply(OriginalBytes treatment = OriginalBytes::Kept) const;

private:
    struct GraphState {
        GraphSources sources;
        std::set<TensorIndex> removedTensors;
        std::vector<OperatorIndex> order;
        std::map<std::pair<Shape, std::vector<std::int32_t>>, TensorIndex> integers;
        std::map<TensorIndex, std::int32_t> offsets;
        bool isRemoved = false;
    };

    [[nodiscard]] bool changesLifetimes() const;

    ModelPtr original_;
    Model draft_;
    IndexedVector<GraphIndex, GraphState> states_;
    GraphIndex current_ = mainGraph;
    std::deque<SharedData> kept_;
};

}  // namespace arenascope
