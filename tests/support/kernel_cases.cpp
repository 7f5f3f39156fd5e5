#include "tests/support/kernel_cases.h"

#include <fmt/format.h>
#include <numeric>

#include "core/ir/array.h"

namespace arenascope::testing {

Given parameter(const Values& values) {
    return {{static_cast<std::int32_t>(values.size())}, values, ElementType::Int32};
}

Given counting(const Shape& shape) {
    Values values(elementCount(shape));
    std::iota(values.begin(), values.end(), 0);
    return {shape, values};
}

ModelBuilder singleOperator(OpCode code, const std::vector<Given>& inputs, const OperatorOptions& options,
                            const std::optional<Given>& result) {
    ModelBuilder builder;
    std::vector<TensorIndex> indexes;
    indexes.reserve(inputs.size());
    for (const auto& [shape, values, type, quantization] : inputs) {
        indexes.push_back(
            values.empty() ? builder.input(shape, type, quantization)
                           : builder.constant(shape, type, arrayOf(type, shape, values).data, quantization));
    }
    const TensorIndex output = builder.apply(code, indexes, options);
    if (result) {
        builder[output].type = result->type;
        builder[output].quantization = result->quantization;
    }
    builder.output(output);
    return builder;
}

Values resultOf(OpCode code, const std::vector<Given>& inputs, const OperatorOptions& options,
                const std::optional<Given>& result) {
    return KernelHarness(singleOperator(code, inputs, options, result)).forward();
}

QString valuesText(const Values& values) {
    return QString::fromStdString(fmt::format("got {}", fmt::join(values, ", ")));
}

}  // namespace arenascope::testing
