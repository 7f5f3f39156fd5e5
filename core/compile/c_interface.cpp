#include "core/compile/c_interface.h"

#include "core/compile/c_constants.h"
#include "core/formats/device_state.h"
#include "core/formats/origin.h"
#include "core/planning/runtimes/ideal/work.h"
#include "core/planning/runtimes/training_steps.h"
#include "core/reports/c_text.h"
#include "core/reports/provenance.h"
#include "core/workflows/training.h"

namespace arenascope {
namespace {

std::string tensorMacros(const Tensor& tensor, const std::string& prefix) {
    const std::string type =
        tensor.type == ElementType::Float32 ? "float" : fmt::format("{}_t", typeName(tensor.type));
    std::string text = fmt::format(R"(
/* {1} */
#define {0}_TYPE {2}
#define {0}_SHAPE {{{3}}}
#define {0}_ELEMENTS {4}
#define {0}_SIZE {5}
)",
                                   prefix, cLiteral(tensor.name), type,
                                   fmt::join(tensor.shape.empty() ? Shape{1} : tensor.shape, ", "),
                                   tensor.elements(), tensor.size());
    if (const Quantization& given = tensor.quantization;
        given.present() && tensor.type != ElementType::Float32) {
        text += fmt::format("#define {0}_SCALE {1}\n#define {0}_ZERO_POINT ({2})\n", prefix,
                            cFloat(given.scales.front()),
                            given.zeroPoints.empty() ? 0 : given.zeroPoints.front());
    }
    return text;
}

std::string endMacros(const Graph& graph, const std::vector<TensorIndex>& tensors,
                      const std::string& prefix) {
    std::string text = fmt::format("\n#define {}_COUNT {}\n", prefix, tensors.size());
    for (std::size_t index = 0; index < tensors.size(); ++index) {
        text += tensorMacros(graph.tensors[tensors[index]], prefix + std::to_string(index));
    }
    return text;
}

std::string trainingMacros(const Schedule& schedule, const Tensor& prediction, const std::string& prefix) {
    Bytes state(stateHeaderOf(schedule).size() + 2 * sizeof(std::uint32_t));
    std::ranges::for_each(stateBuffersOf(schedule), [&](BufferId id) { state += schedule.buffers[id].size; });
    std::string text =
        fmt::format(R"(
/* The inputs and the target hold SAMPLES at once. The target has the form of output 0. */
#define {0}_SAMPLES {1}
#define {0}_BATCH {2}
#define {0}_STATE_SIZE {3}
)",
                    prefix, samplesIn(prediction),
                    samplesIn(prediction) * static_cast<float>(roundsOf(schedule.options)), state);
    if (schedule.training->optimizer == Optimizer::Adam) {
        const Hyperparameters chosen = chooseHyperparameters(schedule);
        text += "\n/* Adam's. Define them for the compiler to have others. */\n";
        for (const auto& [name, value] : {std::pair{"BETA1", chosen.beta1},
                                          {"BETA2", chosen.beta2.value_or(schedule.training->defaultBeta2)},
                                          {"EPSILON", chosen.epsilon}}) {
            text +=
                fmt::format("#ifndef {0}_{1}\n#define {0}_{1} {2}\n#endif\n", prefix, name, cFloat(value));
        }
    }
    return text;
}

std::string trainingDeclarations(const CFunctions& heads) {
    return fmt::format(R"(
/* Training overwrites the target and the inputs, so fill them before each call. */
{};

/* Gives the samples' mean loss, and updates the weights once a batch is complete. The outputs are lost. */
{};

/* By the tensor's index in the model's file, and in its layout. It gives NULL for one that is not trained. */
{};

/* Hands STATE_SIZE bytes to `write`, in pieces, for `arenascope merge`. */
{};
)",
                       heads.target, heads.train, heads.weights, heads.save);
}

}  // namespace

CFunctions cFunctionsOf(const Plan& plan, const std::string& name) {
    return {fmt::format("void {}_init(void* arena)", name),
            fmt::format("void* {}_input(void* arena, int index)", name),
            fmt::format("const void* {}_output(void* arena, int index)", name),
            fmt::format(
                "void {}_run(void* arena{})", name,
                plan.schedule.options.runtime.inputRows
                    ? ", void (*read_rows)(void* context, int first, int count, void* rows), void* context"
                    : ""),
            fmt::format("void* {}_target(void* arena)", name),
            fmt::format("float {}_train(void* arena, float learning_rate)", name),
            fmt::format("float* {}_weights(void* arena, int tensor)", name),
            fmt::format("void {}_save(const void* arena, void (*write)(void* context, const void* bytes, "
                        "size_t size), void* context)",
                        name)};
}

std::string cOpeningComment(const Plan& plan) {
    return fmt::format(
        "/* {} as a program, written by arenascope. Write it again rather than edit it.\n{} */\n",
        cLiteral(originName(plan.schedule)),
        cCommentLines(provenanceSection("compile", {originOf(plan.schedule)}, plan.schedule.options)));
}

std::string cProgramHeader(const Plan& plan, const std::string& name) {
    const Schedule& schedule = plan.schedule;
    const Graph& graph = schedule.model->graphs[schedule.entry];
    const std::string prefix = cMacroName(name);
    const bool asksForRows = schedule.options.runtime.inputRows;
    std::string inputs = endMacros(graph, graph.inputs, prefix + "_INPUT");
    if (asksForRows) {
        const Bytes rowSize =
            std::ranges::find(schedule.buffers, Role::Input, &Buffer::role)->window->rowSize;
        inputs += fmt::format("#define {0}_INPUT0_ROWS {1}\n#define {0}_INPUT0_ROW_SIZE {2}\n", prefix,
                              graph.tensors[graph.inputs[0]].size().value / rowSize.value, rowSize);
    }
    const CFunctions heads = cFunctionsOf(plan, name);
    return fmt::format(
        R"({0}#ifndef {1}_PROGRAM_H
#define {1}_PROGRAM_H

#include <stddef.h>
#include <stdint.h>

/* The caller owns the arena, and aligns it to 16. A real value is SCALE * (stored - ZERO_POINT). */
#define {1}_ARENA_SIZE {2}
{3}{4}
#ifdef __cplusplus
extern "C" {{
#endif

/* Call it once. {11} */
{5};

/* {6} */
{7};

/* It is valid until the next input is written. */
{8};

{9}{10};
{12}
#ifdef __cplusplus
}}
#endif

#endif
)",
        cOpeningComment(plan), prefix, plan.totalBytes, inputs,
        endMacros(graph, schedule.training ? std::vector{graph.outputs.front()} : graph.outputs,
                  prefix + "_OUTPUT") +
            (schedule.training ? trainingMacros(schedule, graph.tensors[graph.outputs.front()], prefix) : ""),
        heads.init,
        asksForRows ? "It gives NULL, since the input comes row by row."
                    : "A run overwrites its inputs, so fill them before each.",
        heads.input, heads.output,
        asksForRows ? "/* It asks for each row once, from top to bottom. `read_rows` writes "
                      "`count` of them to `rows`. */\n"
                    : "",
        heads.run,
        schedule.training ? "It loads the first weights, which then live in the arena."
                          : "It sets the model's state, if there is any, which then lives in the arena.",
        schedule.training ? trainingDeclarations(heads) : "");
}

std::string cSelfTestUsage(const Plan& plan, const std::string& name) {
    const bool asksForRows = plan.schedule.options.runtime.inputRows;
    return fmt::format(R"( With the compiled program:
 *
 *     static int invoke(void* arena) {{ {0}_run(arena{1}); return 0; }}
 *
 *     {0}_init(arena);
 *     void* inputs[] = {{{2}}};
 *     const void* outputs[] = {{{0}_output(arena, 0)}};
)",
                       name, asksForRows ? ", copy_rows, image" : "",
                       asksForRows ? "image" : name + "_input(arena, 0)");
}

}  // namespace arenascope
