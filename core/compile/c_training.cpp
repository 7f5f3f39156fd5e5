#include "core/compile/c_training.h"

#include "core/compile/c_interface.h"
#include "core/formats/device_state.h"
#include "core/planning/runtimes/compiled/compiled_training.h"
#include "core/planning/runtimes/ideal/work.h"
#include "core/reports/c_text.h"

namespace arenascope {
namespace {

Bytes progressOffset(const Plan& plan) {
    const auto& buffers = plan.schedule.buffers;
    return plan.offsets[BufferId(
        static_cast<std::int32_t>(std::ranges::find(buffers, progressKey, &Buffer::key) - buffers.begin()))];
}

std::string trainingBody(const Plan& plan, const std::string& prefix, CallCounts counts) {
    const Schedule& schedule = plan.schedule;
    const std::int32_t rounds = roundsOf(schedule.options);
    std::string steps = fmt::format("    as_walk(bytes, 0, {}, &training);\n", counts.samples);
    if (rounds == 1) {
        steps += "    ++progress[0];\n";
    } else {
        std::string clearing;
        for (const BufferId id : schedule.buffers.indexes()) {
            if (schedule.buffers[id].role == Role::Gradient) {
                clearing += fmt::format("        memset(bytes + {}, 0, {});\n", plan.offsets[id],
                                        schedule.buffers[id].size);
            }
        }
        steps = fmt::format(R"(    if (progress[1] == 0) {{
{}    }}
{}    if (++progress[1] == {}) {{
        as_walk(bytes, {}, {}, &training);
        progress[1] = 0;
        ++progress[0];
    }}
)",
                            clearing, steps, rounds, counts.samples, counts.all);
    }
    const std::string adam = schedule.training->optimizer == Optimizer::Adam
                                 ? fmt::format("{0}_BETA1, {0}_BETA2, {0}_EPSILON", prefix)
                                 : "0, 0, 0";
    return fmt::format(R"(    uint8_t* const bytes = arena;
    /* The updates so far, and the micro-batches since the last. */
    uint32_t* const progress = (void*)(bytes + {});
    struct as_training training = {{learning_rate, {}, progress[0] + 1, 0}};
{}    return training.loss / {}_SAMPLES;
)",
                       progressOffset(plan), adam, steps, prefix);
}

std::string weightsBody(const Plan& plan) {
    std::string cases;
    for (const BufferId id : stateBuffersOf(plan.schedule)) {
        if (const Buffer& buffer = plan.schedule.buffers[id]; buffer.role == Role::Weight) {
            cases += fmt::format("        case {}: return (void*)((uint8_t*)arena + {}); /* {} */\n",
                                 buffer.tensor, plan.offsets[id], cLiteral(buffer.name));
        }
    }
    return fmt::format("    switch (tensor) {{\n{}        default: return NULL;\n    }}\n", cases);
}

std::string savingBody(const Plan& plan) {
    std::string parts = fmt::format("        {{{}, 4}},\n", progressOffset(plan));
    for (const BufferId id : stateBuffersOf(plan.schedule)) {
        parts += fmt::format("        {{{}, {}}},\n", plan.offsets[id], plan.schedule.buffers[id].size);
    }
    std::string header;
    for (const char letter : stateHeaderOf(plan.schedule)) {
        header += letter == '\n' ? std::string("\\n") : std::string(1, letter);
    }
    return fmt::format(R"(    static const char header[] = "{}";
    static const struct {{
        uint32_t offset, size;
    }} parts[] = {{
{}    }};
    uint32_t sum = as_checksum({}U, header, sizeof header - 1);
    write(context, header, sizeof header - 1);
    for (size_t index = 0; index < sizeof parts / sizeof *parts; ++index) {{
        const uint8_t* part = (const uint8_t*)arena + parts[index].offset;
        sum = as_checksum(sum, part, parts[index].size);
        write(context, part, parts[index].size);
    }}
    write(context, &sum, sizeof sum);
)",
                       header, parts, stateChecksumStart);
}

}  // namespace

const Routine& samplePassOf(const Schedule& schedule) {
    return schedule.routines[schedule.passes[schedule.passes.size() > 1 ? 1 : 0]];
}

std::string cTrainingFunctions(const Plan& plan, const std::string& name, CallCounts counts) {
    const CFunctions heads = cFunctionsOf(plan, name);
    return fmt::format(
        "\n{} {{\n    return (uint8_t*)arena + {};\n}}\n\n{} {{\n{}}}\n\n{} {{\n{}}}\n\n{} {{\n{}}}\n",
        heads.target, plan.offsets[samplePassOf(plan.schedule).target], heads.train,
        trainingBody(plan, cMacroName(name), counts), heads.weights, weightsBody(plan), heads.save,
        savingBody(plan));
}

}  // namespace arenascope
