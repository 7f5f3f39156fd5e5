#include "core/planning/runtimes/open_sizes.h"

#include "core/base/sentence.h"
#include "core/base/text.h"
#include "core/planning/runtimes/option_rules.h"

namespace arenascope {
namespace {

constexpr std::int32_t openDimension = -1;

/// Dimension 0 is the batch. A lone vector, such as a waveform, has a length there instead.
std::size_t firstAxisAfterBatch(const Graph& graph, const Tensor& input, const PlanOptions& options) {
    const bool hasOpenBatch = std::ranges::any_of(graph.inputs, [&](TensorIndex other) {
        const Shape& signature = graph.tensors[other].signature;
        return signature.size() > 1 && signature.front() == openDimension;
    });
    return input.rank() == 1 && !hasOpenBatch && !options.shapes.batch ? 0 : 1;
}

bool isOpenInput(const Graph& graph, const Tensor& input, const PlanOptions& options) {
    // Converters put 1 in the place of an open size. Any other is what a runtime that cannot resize will run.
    const bool sizeIsFinal = !traitsOf(options).resizes || (options.whatIf.resolution && input.rank() == 4);
    const std::size_t rank = std::min(input.signature.size(), input.shape.size());
    for (std::size_t axis = firstAxisAfterBatch(graph, input, options); axis < rank; ++axis) {
        if (input.signature[axis] == openDimension && (!sizeIsFinal || input.shape[axis] <= 1)) {
            return true;
        }
    }
    return false;
}

Sentence shapeFlagFor(std::size_t position, const Tensor& input) {
    std::vector<std::string> sizes;
    for (std::size_t axis = 0; axis < input.signature.size(); ++axis) {
        const bool isBatch = axis == 0 && input.rank() > 1;
        sizes.push_back(
            input.signature[axis] == openDimension && !isBatch ? "N" : std::to_string(input.shape[axis]));
    }
    return sentence("{}", mention("shape", fmt::format("{}={}", position, fmt::join(sizes, "x"))));
}

}  // namespace

Sentence openInputsText(const Model& model, const PlanOptions& options) {
    const GraphIndex entry = entryGraph(model, options.shapes.signature);
    const Graph& graph = model.graphs[entry];
    const std::map<TensorIndex, Shape> given = givenShapes(model, entry, options);
    std::vector<std::string> inputs;
    Sentence flags;
    for (std::size_t position = 0; position < graph.inputs.size(); ++position) {
        const Tensor& input = graph.tensors[graph.inputs[position]];
        if (!given.contains(graph.inputs[position]) && isOpenInput(graph, input, options)) {
            inputs.push_back(fmt::format("input {} has the shape {}", position, shapeText(input.signature)));
            flags += sentence("{}{}", flags.empty() ? "" : " ", shapeFlagFor(position, input));
        }
    }
    return inputs.empty() ? ""
                          : sentence(
                                "{}, where -1 is left open; give the largest size that you will use "
                                "with {}",
                                fmt::join(inputs, " and "), flags);
}

void reportOpenSizes(Schedule& schedule) {
    if (const Sentence open = openInputsText(*schedule.model, schedule.options); !open.empty()) {
        const RuntimeTraits& runtime = traitsOf(schedule.options);
        schedule.findings.push_back(
            {Level::Warning, FindingKind::OpenShape,
             sentence("These sizes hold only for the file's placeholder: {}.{}", open,
                      runtime.resizes ? ""
                                      : fmt::format(" Then export the model with that shape, because {} "
                                                    "would run the placeholder.",
                                                    nameOf(runtime.runtime)))});
    }
    const auto hidesTensors = [&](const Step& step) {
        const Operator* op = step.runsForward() ? schedule.operatorOf(step) : nullptr;
        return op != nullptr &&
               isOneOf(op->code, {OpCode::STABLEHLO_WHILE, OpCode::STABLEHLO_CASE, OpCode::RUN_MODEL});
    };
    if (const auto step = std::ranges::find_if(schedule.steps, hidesTensors); step != schedule.steps.end()) {
        schedule.findings.push_back(
            {.level = Level::Warning,
             .kind = FindingKind::UnknownSize,
             .message =
                 fmt::format("The tensors of the graphs that {} runs are not counted. Those bytes come on "
                             "top of the required bytes.",
                             step->type),
             .step = StepIndex(step - schedule.steps.begin())});
    }
}

}  // namespace arenascope
