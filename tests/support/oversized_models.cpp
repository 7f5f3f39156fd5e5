#include "tests/support/oversized_models.h"

#include <model_generated.h>

#include "core/model_file/building/model_builder.h"

namespace arenascope::testing {
namespace {

using flatbuffers::FlatBufferBuilder;
using flatbuffers::Offset;

/// A circle file of one graph, from tensor 0 to the last, whose operators are dense layers.
std::string finishDenseModel(FlatBufferBuilder& builder, const std::vector<Offset<schema::Tensor>>& tensors,
                             const std::vector<Offset<schema::Operator>>& operators,
                             const std::vector<Offset<schema::Buffer>>& buffers) {
    const std::vector<std::int32_t> inputs{0};
    const std::vector outputs{static_cast<std::int32_t>(tensors.size()) - 1};
    const std::vector graphs{schema::CreateGraphDirect(builder, &tensors, &inputs, &outputs, &operators)};
    const std::vector codes{
        schema::CreateOperatorCode(builder, static_cast<std::int8_t>(OpCode::FULLY_CONNECTED))};
    builder.Finish(schema::CreateModelDirect(builder, 0, &codes, &graphs, nullptr, &buffers), "CIR0");
    return std::string(asText(std::as_bytes(std::span(builder.GetBufferPointer(), builder.GetSize()))));
}

}  // namespace

void writeDenseLayer(const Path& path, std::int32_t inputs, std::int32_t units) {
    constexpr std::uint64_t weightsStart = 4096;
    const std::uint64_t weightBytes = sizeOf(ElementType::Float32, {units, inputs}).count();
    FlatBufferBuilder builder;
    const auto ints = [&](const Shape& values) { return builder.CreateVector(values); };
    const std::vector tensors{schema::CreateTensor(builder, ints({1, inputs})),
                              schema::CreateTensor(builder, ints({units, inputs}), 0, 1),
                              schema::CreateTensor(builder, ints({1, units}))};
    const std::vector operators{schema::CreateOperator(builder, 0, ints({0, 1}), ints({2}))};
    const std::vector buffers{schema::CreateBuffer(builder),
                              schema::CreateBuffer(builder, 0, weightsStart, weightBytes)};
    writeFile(path, finishDenseModel(builder, tensors, operators, buffers));
    resize_file(path, weightsStart + weightBytes);
}

std::string crowdedModel(std::int64_t tensors, std::int64_t operators) {
    FlatBufferBuilder builder;
    const Offset<schema::Tensor> tensor = schema::CreateTensor(builder);
    const Offset<schema::Operator> op = schema::CreateOperator(builder);
    return finishDenseModel(builder, std::vector(tensors, tensor), std::vector(operators, op), {});
}

std::string nestedModel(int depth) {
    ModelBuilder builder;
    for (int level = 1; level <= depth; ++level) {
        const TensorIndex condition = builder.input({1}, ElementType::Bool);
        const TensorIndex result = builder.tensor({1}, ElementType::Bool);
        const GraphIndex next(level);
        builder.add(
            {OpCode::IF, {condition, condition}, {result}, {.firstChild = next, .secondChild = next}});
        builder.output(result);
        builder.addGraph();
    }
    builder.output(builder.apply(OpCode::LOGICAL_NOT, {builder.input({1}, ElementType::Bool)}));
    return builder.serialize();
}

}  // namespace arenascope::testing
