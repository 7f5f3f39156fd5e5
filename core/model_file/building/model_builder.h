#pragma once

#include <deque>

#include "core/ir/model.h"

namespace arenascope {

/// Makes a model from nothing.
class ModelBuilder {
public:
    ModelBuilder() { draft_.graphs.emplace_back(); }

    /// Later calls add to the new graph, until `select` picks another.
    GraphIndex addGraph();
    void select(GraphIndex graph) { current_ = graph; }
    Graph& graph() { return draft_.graphs[current_]; }
    Tensor& operator[](TensorIndex index) { return graph().tensors[index]; }

    TensorIndex tensor(Shape shape, ElementType type = ElementType::Float32, Quantization quantization = {});
    TensorIndex input(Shape shape, ElementType type = ElementType::Float32, Quantization quantization = {});
    TensorIndex constant(Shape shape, ElementType type, ConstData data, Quantization quantization = {});
    TensorIndex floats(Shape shape, const std::vector<float>& values);
    TensorIndex integers(Shape shape, const std::vector<std::int32_t>& values);
    void output(TensorIndex tensor) { graph().outputs.push_back(tensor); }

    /// Adds an operator whose output tensors exist already.
    void add(Operator op) { graph().operators.push_back(std::move(op)); }

    /// Adds a custom operator, with its options as the converter writes them.
    void addCustom(std::string name, std::vector<TensorIndex> inputs, std::vector<TensorIndex> outputs,
                   const std::map<std::string, double>& options = {});

    /// Stores a constant as indexes into a table of values, as TFLite Micro's compression tool does.
    TensorIndex compressedConstant(Shape shape, ElementType type, ConstData packedIndexes, LookupTable table,
                                   Quantization quantization = {});

    /// Adds an operator with one new output: its shape follows from the operator's rule, and its type and
    /// quantisation are the first input's until the caller changes them.
    TensorIndex apply(OpCode code, std::vector<TensorIndex> inputs, OperatorOptions options = {});

    void addSignature(Signature signature) { draft_.signatures.push_back(std::move(signature)); }
    void addMetadata(const std::string& name, ConstData data) { draft_.metadata[name] = keep(data); }

    /// The bytes of the model's file.
    [[nodiscard]] std::string serialize(ModelFormat format = ModelFormat::Circle) const;

    /// Serialises the model and reads it back, as from a file.
    [[nodiscard]] ModelPtr build(ModelFormat format = ModelFormat::Circle) const;

private:
    ConstData keep(ConstData data);

    Model draft_;
    GraphIndex current_ = mainGraph;
    std::deque<SharedData> constants_;
};

}  // namespace arenascope
