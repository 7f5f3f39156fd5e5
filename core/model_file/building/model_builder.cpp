#include "core/model_file/building/model_builder.h"

#include "core/base/error.h"
#include "core/ir/custom_options.h"
#include "core/ir/operator_rules.h"
#include "core/model_file/model_reader.h"
#include "core/model_file/model_writer.h"

namespace arenascope {

GraphIndex ModelBuilder::addGraph() {
    current_ = draft_.graphs.add({});
    return current_;
}

TensorIndex ModelBuilder::tensor(Shape shape, ElementType type, Quantization quantization) {
    return graph().tensors.add(
        {.type = type, .shape = std::move(shape), .quantization = std::move(quantization)});
}

TensorIndex ModelBuilder::input(Shape shape, ElementType type, Quantization quantization) {
    return graph().inputs.emplace_back(tensor(std::move(shape), type, std::move(quantization)));
}

TensorIndex ModelBuilder::constant(Shape shape, ElementType type, ConstData data, Quantization quantization) {
    const TensorIndex index = tensor(std::move(shape), type, std::move(quantization));
    (*this)[index].data = keep(data);
    return index;
}

TensorIndex ModelBuilder::floats(Shape shape, const std::vector<float>& values) {
    return constant(std::move(shape), ElementType::Float32, std::as_bytes(std::span(values)));
}

TensorIndex ModelBuilder::integers(Shape shape, const std::vector<std::int32_t>& values) {
    return constant(std::move(shape), ElementType::Int32, std::as_bytes(std::span(values)));
}

TensorIndex ModelBuilder::compressedConstant(Shape shape, ElementType type, ConstData packedIndexes,
                                             LookupTable table, Quantization quantization) {
    const TensorIndex index = constant(std::move(shape), type, packedIndexes, std::move(quantization));
    (*this)[index].lookupTable = LookupTable{keep(table.values), table.indexBits};
    (*this)[index].encoded = true;
    return index;
}

void ModelBuilder::addCustom(std::string name, std::vector<TensorIndex> inputs,
                             std::vector<TensorIndex> outputs, const std::map<std::string, double>& options) {
    const std::vector<std::uint8_t> encoded = encodeCustomOptions(options);
    add({.inputs = std::move(inputs),
         .outputs = std::move(outputs),
         .customName = std::move(name),
         .customOptions = keep(std::as_bytes(std::span(encoded)))});
}

TensorIndex ModelBuilder::apply(OpCode code, std::vector<TensorIndex> inputs, OperatorOptions options) {
    const OperatorRule* rule = ruleFor(code);
    require(rule != nullptr && rule->outputShapes != nullptr, "{} has no shape rule", opName(code));
    const Tensor first = (*this)[inputs.at(0)];
    const TensorIndex result = tensor({}, first.type, first.quantization);
    options.present = true;
    Operator op{code, std::move(inputs), {result}, std::move(options)};
    (*this)[result].shape =
        within(opName(code), [&] { return rule->outputShapes(operandsOf(graph(), op)); }).at(0);
    add(std::move(op));
    return result;
}

std::string ModelBuilder::serialize(ModelFormat format) const {
    Model model = draft_;
    model.format = format;
    return modelFile(model, {}, {});
}

ModelPtr ModelBuilder::build(ModelFormat format) const {
    return parseModel(copyToSharedData(asData(serialize(format))),
                      format == ModelFormat::Circle ? "built.circle" : "built.tflite");
}

ConstData ModelBuilder::keep(ConstData data) {
    return constants_.emplace_back(copyToSharedData(data)).bytes;
}

}  // namespace arenascope
