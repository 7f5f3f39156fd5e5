#pragma once

#include <map>
#include <memory>
#include <set>

#include "core/base/files.h"
#include "core/ir/operator.h"

namespace arenascope {

/// Operators are in an order that can run: each comes after the producers of its inputs.
struct Graph {
    std::string name;
    IndexedVector<TensorIndex, Tensor> tensors;
    IndexedVector<OperatorIndex, Operator> operators;
    std::vector<TensorIndex> inputs;
    std::vector<TensorIndex> outputs;
};

struct Signature {
    std::string name;
    GraphIndex graph;
    std::map<std::string, TensorIndex> inputs;
    std::map<std::string, TensorIndex> outputs;
};

enum class ModelFormat : std::int8_t { Circle, Tflite };

/// A copy shares the file's bytes, so it costs only the structure.
struct Model {
    std::string name;  ///< The file's name, for messages.
    ModelFormat format = ModelFormat::Circle;
    IndexedVector<GraphIndex, Graph> graphs;
    std::vector<Signature> signatures;
    std::map<std::string, ConstData> metadata;
    bool isInPackage = false;
    std::map<std::string, std::string> packageConfig;  ///< The settings of the nnpackage that it came in.
    SharedData file;
    /// If a runtime has changed the model for itself: the file that the user has.
    std::optional<SharedData> sourceFile;
    /// Those that a float head has put into the entry graph. Options count operators without them.
    IndexRange<OperatorIndex> addedOperators;

    /// Marks a model that a what-if change has made. It has no file of its own, and cannot run.
    struct Imagined {
        Bytes fileBytes;  ///< An estimate.
    };
    std::optional<Imagined> imagined;
    std::vector<SharedData> changedSizes;  ///< Owns the new values of constants that hold sizes.
    bool needsExport = false;              ///< No resizing of the file's inputs gives these shapes.

    /// An nnpackage of several models has no file of its own. Its main graph calls each of them in turn.
    struct Package {
        struct Member {
            std::shared_ptr<const Model> model;
            GraphIndex firstGraph;
        };

        std::string manifest;
        std::vector<Member> members;

        /// Of any graph but the main one.
        [[nodiscard]] const Member& memberWith(GraphIndex graph) const {
            return *std::prev(std::ranges::upper_bound(members, graph, {}, &Member::firstGraph));
        }
    };
    std::optional<Package> package;

    [[nodiscard]] Bytes fileBytes() const;

    /// Of all graphs, whether they are called or not.
    [[nodiscard]] std::set<std::string> operatorTypes() const;

    /// Bytes that two tensors share count once.
    [[nodiscard]] Bytes constantBytes() const;
};

using ModelPtr = std::shared_ptr<const Model>;

constexpr GraphIndex mainGraph{0};

/// The graph that a signature starts in; the main graph for an empty name.
GraphIndex entryGraph(const Model& model, const std::string& signature);

/// "subgraph 1", or in a package the name of a model's file.
std::string graphLabel(const Model& model, GraphIndex graph);

/// "operator 3 (CONV_2D)", with " of subgraph 1" outside the main graph.
std::string operatorLabel(const Model& model, GraphIndex graph, OperatorIndex op);

/// Who writes and who reads each tensor of a graph.
struct Dataflow {
    explicit Dataflow(const Graph& graph);

    IndexedVector<TensorIndex, OperatorIndex> producer;              ///< Invalid where there is none.
    IndexedVector<TensorIndex, std::vector<OperatorIndex>> readers;  ///< In file order, each once.
};

}  // namespace arenascope
