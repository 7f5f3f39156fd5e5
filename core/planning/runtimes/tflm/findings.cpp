#include "core/planning/runtimes/tflm/findings.h"

#include <set>

#include "core/base/sentence.h"
#include "core/planning/buffer_lists.h"
#include "core/planning/runtimes/refusals.h"
#include "core/planning/runtimes/tflm/kernels/libraries.h"
#include "core/planning/runtimes/tflm/sdks/sdks.h"

namespace arenascope::tflm {
namespace {

/// TFLite Micro works out the size of every tensor, even of one that nothing uses.
bool hasSizeThere(ElementType type) {
    using enum ElementType;
    constexpr std::array sizeless{String, Variant, UInt4, Int2, Float8E4M3, Float8E5M2};
    return std::ranges::count(sizeless, type) == 0;
}

Refusal refusalOfTensor(const Tensor& tensor) {
    if (!hasSizeThere(tensor.type)) {
        return fmt::format(
            "has the type {}, which TFLite Micro lacks; use float32, int8 or int4 weights, and "
            "keep strings and lists out of the model",
            typeName(tensor.type));
    }
    if (hasOpenShape(tensor)) {
        return "has a shape that only a run can tell; convert with fixed shapes throughout";
    }
    return std::nullopt;
}

Refusal refusalOfIntermediates(const Operands& operands) {
    const auto holdsBytes = [](const Tensor* tensor) { return bytesOf(tensor) > 0_B; };
    return std::ranges::any_of(operands.intermediates, holdsBytes)
               ? Refusal("has an intermediate tensor that is not empty; give each the shape [0]")
               : std::nullopt;
}

void reportUnknownKernels(Schedule& schedule, const ModelNeeds& needs) {
    std::set<std::string> reported;
    for (const StepIndex index : schedule.steps.indexes()) {
        const Step& step = schedule.steps[index];
        if (step.op.valid() && needs.graphs[step.graph].kernels[step.op].knowledge == Knowledge::Unknown &&
            reported.insert(step.type).second) {
            schedule.findings.push_back(
                {.level = Level::Warning,
                 .kind = FindingKind::CustomOperator,
                 .message =
                     sentence("The scratch and kernel data of the custom operator {} are not known, so the "
                              "arena may need more. Give them with {} (0 if it needs none) and {}.",
                              step.type, mention("scratch", step.type + "=SIZE"), mention("persistent")),
                 .step = index});
        }
    }
}

/// The plan drops this note if nothing comes to lie on an input.
void noteOverwrittenInputs(Schedule& schedule) {
    schedule.findings.push_back(
        {.kind = FindingKind::InputOverwritten,
         .message = "A run overwrites its inputs, because later tensors take their bytes. Fill them again "
                    "before each Invoke."});
}

void addAssumptions(Schedule& schedule, const ModelNeeds& needs) {
    std::vector<Sentence>& assumptions = schedule.assumptions;
    assumptions.push_back(sentence(
        "{}, with {}, on a {}-bit CPU{}. The arena starts on a multiple of 16 bytes.",
        sdkRulesOf(needs.device.sdk).build, kernelRulesOf(needs.device.kernels).assumption,
        needs.device.pointerSize.value * 8,
        schedule.options.runtime.scratch.empty() ? "" : sentence(", with what {} adds", mention("scratch"))));
    if (needs.hasOfflinePlan) {
        assumptions.emplace_back("The model has an offline plan, whose offsets are kept.");
    }
    if (needs.isCompressed) {
        assumptions.emplace_back(
            "The model is compressed, so TFLite Micro must be built with USE_TFLM_COMPRESSION.");
    }
    const auto has = [&](std::string_view type) {
        return std::ranges::count(schedule.steps, type, &Step::type) > 0;
    };
    if (needs.isCompressed || has("TFLM_DECODE")) {
        assumptions.emplace_back(
            "Weights are unpacked into the arena. With SetDecompressionMemory, the arena can be smaller.");
    }
    if (has("UNIDIRECTIONAL_SEQUENCE_LSTM") &&
        libraryOf(OpCode::UNIDIRECTIONAL_SEQUENCE_LSTM, needs.device) == KernelLibrary::CmsisNn) {
        assumptions.emplace_back(
            "CMSIS-NN's integer LSTM starts each Invoke from an empty state; the reference kernel carries it "
            "on.");
    }
    if (has("VAR_HANDLE")) {
        assumptions.emplace_back(
            "MicroResourceVariables lies in this arena, with room for one variable for each VAR_HANDLE.");
    }
}

}  // namespace

void addFindings(Schedule& schedule, const ModelNeeds& needs) {
    if (needs.hasUnfitOfflinePlan) {
        refuse(schedule,
               fmt::format("its offline plan does not have one offset for each of its {} tensors, so it "
                           "is left out here; make it again with `arenascope optimize`",
                           needs.tensors));
    }
    if (schedule.entry != mainGraph) {
        refuse(schedule,
               fmt::format("it only invokes subgraph 0, and the signature '{}' starts in subgraph {}; "
                           "export that signature alone",
                           schedule.options.shapes.signature, schedule.entry));
    }
    reportKernelFaults(schedule, "TFLite Micro", [&](GraphIndex graph, OperatorIndex op) {
        return needs.graphs[graph].kernels[op].fault;
    });
    refuseOperators(schedule, refusalOfIntermediates);
    refuseTensors(schedule, refusalOfTensor);
    reportBuffers(schedule, Level::Error, FindingKind::OverlookedConstants,
                  buffersWhere(schedule,
                               [&](BufferId id, const Buffer& buffer) {
                                   return buffer.arena.valid() && buffer.tensor.valid() &&
                                          schedule.tensorOf(id)->storedAfterFlatbuffer;
                               }),
                  "TFLite Micro does not see data that is stored after the flatbuffer. It takes {keys} "
                  "for activations and computes with whatever the arena holds. Export the model with its "
                  "weights inside the flatbuffer.");
    reportUnknownKernels(schedule, needs);
    noteOverwrittenInputs(schedule);
    addAssumptions(schedule, needs);
    if (const SdkRules& sdk = sdkRulesOf(needs.device.sdk); sdk.addFindings != nullptr) {
        sdk.addFindings(schedule, needs);
    }
}

std::optional<Finding> refusalOfShapes(const Model& file, const Schedule& schedule) {
    const Model& inferred = *schedule.model;
    // With other input shapes, the plan is that of a model which is exported again.
    for (const TensorIndex input : file.graphs[schedule.entry].inputs) {
        if (file.graphs[schedule.entry].tensors[input].shape !=
            inferred.graphs[schedule.entry].tensors[input].shape) {
            return std::nullopt;
        }
    }
    for (const GraphIndex index : file.graphs.indexes()) {
        const Graph& graph = file.graphs[index];
        for (const OperatorIndex op : graph.operators.indexes()) {
            for (const TensorIndex output : graph.operators[op].outputs) {
                if (!output.valid()) {
                    continue;
                }
                const Tensor& stated = graph.tensors[output];
                const Tensor& real = inferred.graphs[index].tensors[output];
                if (stated.elements() != real.elements()) {
                    return Finding{
                        Level::Error, FindingKind::Refused,
                        fmt::format(
                            "TFLite Micro would refuse this model, or compute wrong results and report "
                            "nothing: it keeps the file's shapes, and the file gives tensor {} the "
                            "placeholder {}, where {} writes {}. Convert with a fixed batch and fixed "
                            "input shapes.",
                            output, shapeText(stated.shape), operatorLabel(file, index, op),
                            shapeText(real.shape))};
                }
            }
        }
    }
    return std::nullopt;
}

}  // namespace arenascope::tflm
