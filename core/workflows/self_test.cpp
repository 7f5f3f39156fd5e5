#include "core/workflows/self_test.h"

#include <algorithm>
#include <cmath>

#include "core/execution/execution.h"
#include "core/planning/resource_variables.h"
#include "core/rewrite/verify.h"

namespace arenascope {
namespace {

/// Keeps the table of an int8 output within 2 KiB of flash. A bad overlap spoils far more than one element.
constexpr std::int64_t mostValuesPerRun = 256;

/// Kernel libraries round differently. A quantised output may be this many steps off, and any output with a
/// scale or a fraction this share of its largest value.
constexpr double toleratedSteps = 2;
constexpr double toleratedShare = 0.01;

void requirePlainNumbers(const Model& model, const Tensor& tensor) {
    using enum ElementType;
    constexpr std::array plain{Float32, Int8, UInt8, Int16, Int32, Int64, Bool};
    require(std::ranges::count(plain, tensor.type) > 0 && tensor.elements() > 0,
            "{}: a self-test cannot handle the tensor '{}', which is {}", model.name, printable(tensor.name),
            tensor.description());
}

SelfTest::Input selfTestInput(const Tensor& tensor) {
    SelfTest::Input input{.type = tensor.type, .elements = tensor.elements()};
    switch (tensor.type) {
        case ElementType::Float32: input.scale = 1.0 / 128; break;
        case ElementType::Int8: break;
        case ElementType::UInt8: input.offset = 128; break;
        case ElementType::Int16: input.scale = 256; break;
        default: input.isIndex = true;
    }
    return input;
}

/// The C in reports/c_self_test.cpp does the same.
Array patternedValues(const SelfTest::Input& input, SelfTest::Pattern pattern, std::uint32_t& state) {
    std::vector<double> values(input.elements);
    for (std::int64_t index = 0; index < input.elements; ++index) {
        if (index % pattern.hold == 0) {
            state = state * SelfTest::multiplier + SelfTest::increment;
        }
        const std::int32_t sample = (static_cast<std::int32_t>(state >> 24U) - 128) / pattern.divisor;
        values[index] = input.isIndex ? static_cast<double>(sample < 0) : sample * input.scale + input.offset;
    }
    return arrayOf(input.type, {static_cast<std::int32_t>(input.elements)}, values);
}

void keepValues(const Array& result, const Tensor& tensor, SelfTest::Output& output) {
    const std::vector<double> values = storedValues(result.type, result.data);
    output.type = result.type;
    // An odd stride visits every channel of the usual power-of-two depths.
    output.stride = (std::ssize(values) + mostValuesPerRun - 1) / mostValuesPerRun | 1;
    std::vector<double>& kept = output.expected.emplace_back();
    for (std::size_t index = 0; index < values.size(); index += output.stride) {
        kept.push_back(values[index]);
        if (isFloating(result.type) || tensor.quantization.present()) {
            output.tolerance = std::max({output.tolerance, toleratedShare * std::abs(values[index]),
                                         isFloating(result.type) ? 0 : toleratedSteps});
        }
    }
}

}  // namespace

bool SelfTest::outputsVary() const {
    return std::ranges::any_of(outputs, [](const Output& output) {
        return std::ranges::count(output.expected, output.expected.front()) < std::ssize(output.expected);
    });
}

SelfTest selfTestOf(const ModelPtr& model, const PlanOptions& options) {
    const PlanPtr plan = trustedPlanOf(model, options);
    const Graph& graph = plan->schedule.model->graphs[plan->schedule.entry];
    require(!graph.inputs.empty() && !graph.outputs.empty(), "{}: a self-test needs inputs and outputs",
            model->name);
    SelfTest test{.modelName = model->name, .resourceVariables = resourceVariablesOf(*model)};
    for (const TensorIndex input : graph.inputs) {
        requirePlainNumbers(*model, graph.tensors[input]);
        test.inputs.push_back(selfTestInput(graph.tensors[input]));
    }
    for (const TensorIndex output : graph.outputs) {
        requirePlainNumbers(*model, graph.tensors[output]);
        require(!graph.tensors[output].dynamic, "{}: a self-test needs outputs of a fixed size", model->name);
        test.outputs.emplace_back();
    }
    Execution execution(plan);
    std::uint32_t state = SelfTest::seed;
    for (const SelfTest::Pattern pattern : SelfTest::patterns) {
        for (std::size_t index = 0; index < test.inputs.size(); ++index) {
            execution.setInput(index, patternedValues(test.inputs[index], pattern, state).data);
        }
        execution.run();
        for (std::size_t index = 0; index < test.outputs.size(); ++index) {
            keepValues(execution.output(index), graph.tensors[graph.outputs[index]], test.outputs[index]);
            require(std::ranges::all_of(test.outputs[index].expected.back(),
                                        [](double value) { return std::isfinite(value); }),
                    "{}: output {} is not finite on the self-test's inputs", model->name, index);
        }
    }
    return test;
}

}  // namespace arenascope
