#include "core/compile/c_program.h"

#include "core/compile/c_constants.h"
#include "core/compile/c_interface.h"
#include "core/compile/c_training.h"
#include "core/compile/kernel_sources.h"
#include "core/planning/checking/windows.h"
#include "core/planning/streaming/kernel_calls.h"
#include "core/planning/streaming/kernel_choice.h"
#include "core/reports/c_text.h"

namespace arenascope {
namespace {

constexpr std::string_view loopOfCalls =
    R"(    for (size_t index = {first}; index < {past}; ++index) {{
        const struct as_step* step = &as_steps[index];
{moving}{asking}{calling}    }}
)";

constexpr std::string_view movingCode =
    R"(        for (const struct as_move* end = move + step->moves; move != end; ++move) {
            as_shift_bytes(bytes + move->to, bytes + move->from, move->size);
        }
)";

constexpr std::string_view askingCode = R"(        if (step->kernel == AS_READ_ROWS) {
            read_rows(context, (int)step->first, (int)step->count, bytes + step->output);
            continue;
        }
)";

constexpr std::string_view fixedLayerCode = R"(        const struct as_layer* layer = &as_layers[step->layer];
        struct as_call call;
)";

constexpr std::string_view trainedLayerCode = R"(        struct as_layer layer[1];
        struct as_call call;
        *layer = as_layers[step->layer];
        layer->weights = step->weights ? bytes + step->weights - 1 : layer->weights;
        layer->bias = step->bias ? bytes + step->bias - 1 : layer->bias;
        call.training = training;
)";

constexpr std::string_view callingCode =
    R"(        call.input = (layer->constant_input ? (const uint8_t*)layer->constant_input : bytes) + step->input;
        call.other = (layer->constant_other ? (const uint8_t*)layer->constant_other : bytes) + step->other;
        call.scratch = layer->constant_other ? NULL : bytes + step->other;
        call.output = bytes + step->output;
        call.first = (int32_t)step->first;
        call.count = (int32_t)step->count;
        call.input_row = (int32_t)step->input_row;
        as_kernels[step->kernel](layer, &call);
)";

class ProgramWriter {
public:
    ProgramWriter(const Plan& plan, std::string name)
        : plan_(plan), schedule_(plan.schedule), name_(std::move(name)), calls_(schedule_) {
        const auto takingOver = windowsTakingOver(plan);
        const IndexRange<StepIndex> pass = samplePassOf(schedule_).steps;
        for (const StepIndex step : IndexRange<StepIndex>{pass.first, schedule_.steps.nextIndex()}) {
            const std::vector<Move> moves = movesOf(plan, takingOver[step]);
            for (const Move& move : moves) {
                moves_ +=
                    fmt::format("    {{{}}},\n", wordsOf({move.from.value, move.to.value, move.size.value}));
            }
            if (schedule_.training && !schedule_.steps[step].rows) {
                steps_ += fmt::format("    /* step {}, {} */\n", step, cLiteral(schedule_.stepLabel(step)));
            }
            for (std::int64_t count = std::ssize(moves);
                 const KernelCall& call : written_.emplace_back(calls_.of(step))) {
                addCall(schedule_.steps[step], call, std::exchange(count, 0));
                ++counts_.all;
            }
            counts_.forward = schedule_.steps[step].phase == Phase::Forward ? counts_.all : counts_.forward;
            counts_.samples = step < pass.past ? counts_.all : counts_.samples;
        }
    }

    std::string source(const std::string& header) {
        const std::string starting = startingCode();
        std::vector<std::string_view> needed = kernels_;
        if (!moves_.empty()) {
            needed.emplace_back("as_shift_bytes");
        }
        if (schedule_.training) {
            needed.emplace_back("as_checksum");
        }
        return fmt::format(R"({}#include "{}"

#include <math.h>
#include <stdint.h>
#include <string.h>
{}
#if {}_ARENA_SIZE != {}
#error "The header belongs to another plan. Write both files again."
#endif

#define AS_KERNEL static

{}{}{}{})",
                           cOpeningComment(plan_), header,
                           usesCmsis_ ? "\n#include \"arm_nnfunctions.h\"\n" : "", cMacroName(name_),
                           plan_.totalBytes, kernelSourcesFor(needed), constants_.text(), tables(),
                           functions(starting));
    }

private:
    std::string wordsOf(const std::vector<std::int64_t>& words) {
        largestWord_ = std::max(largestWord_, std::ranges::max(words));
        return fmt::to_string(fmt::join(words, ", "));
    }

    [[nodiscard]] std::int64_t offsetOf(const CallOperand& operand) const {
        return operand.buffer.valid() ? (plan_.offsets[operand.buffer] + operand.bytes.begin).value : 0;
    }

    void addCall(const Step& step, const KernelCall& call, std::int64_t moves) {
        std::string kernel = "AS_READ_ROWS";
        std::int64_t layer = 0;
        std::int64_t inputRow = 0;
        std::array offsets{offsetOf(call.sources[0]), offsetOf(call.scratch)};
        if (const std::optional<RowPart>& part = call.part) {
            const std::optional<CmsisKernel> cmsis =
                chooseKernel(*part, call.rows, call.scratch.bytes.size(), schedule_.options.device.resolved())
                    .cmsis;
            const std::string_view function = cmsis ? functionName(*cmsis) : functionName(part->kernel);
            usesCmsis_ = usesCmsis_ || cmsis;
            if (std::ranges::count(kernels_, function) == 0) {
                kernels_.push_back(function);
            }
            kernel = enumeratorOf(function);
            const std::string comment = step.op.valid()
                                            ? fmt::format("operator {}, {} {}", step.op, step.type,
                                                          cLiteral(plan_.labels().ofOperator(step)))
                                            : "the loss";
            layer = static_cast<std::int64_t>(constants_.addLayer(*part->settings, comment));
            if (call.sources[1].buffer.valid()) {
                offsets[1] = offsetOf(call.sources[1]);
            }
            for (std::size_t at = 0; at < part->sources.size(); ++at) {
                if (part->settings->constants.at(at).size > 0_B) {
                    offsets.at(at) = part->sources[at].bytesRead(call.rows).begin.value;
                }
            }
            inputRow = part->inputRowOf(call.rows);
        }
        std::vector<std::int64_t> words{layer,    moves,      call.rows.begin, call.rows.count(),
                                        inputRow, offsets[0], offsets[1],      offsetOf(call.output)};
        if (schedule_.training) {
            for (const CallOperand& trained : {call.weights, call.bias}) {
                words.push_back(trained.buffer.valid() ? offsetOf(trained) + 1 : 0);
            }
        }
        steps_ += fmt::format("    {{{}, {}}},\n", kernel, wordsOf(words));
    }

    /// Not the function's name in capitals alone, which one of the kernels' macros may have.
    static std::string enumeratorOf(std::string_view function) {
        return "AS_RUN_" + cMacroName(std::string(function.substr(3)));
    }

    [[nodiscard]] std::string tables() const {
        if (steps_.empty()) {
            return {};
        }
        const std::string_view word = largestWord_ > UINT16_MAX ? "uint32_t" : "uint16_t";
        std::string enumerators;
        std::string functions;
        for (const std::string_view kernel : kernels_) {
            enumerators += fmt::format("    {},\n", enumeratorOf(kernel));
            functions += fmt::format("    {},\n", kernel);
        }
        std::string text = fmt::format("enum {{\n{}    AS_READ_ROWS\n}};\n\n", enumerators);
        if (!kernels_.empty()) {
            text += fmt::format(
                "static void (*const as_kernels[])(const struct as_layer*, const struct as_call*) = "
                "{{\n{}}};\n\n",
                functions);
        }
        if (!moves_.empty()) {
            text += fmt::format(R"(/* Rows that are still needed, moved aside to make room. */
static const struct as_move {{
    {} from, to, size;
}} as_moves[] = {{
{}}};

)",
                                word, moves_);
        }
        return text +
               fmt::format(
                   R"(/* A step makes so many of the next moves, and then calls a kernel for `count` rows from row `first` on. From
 * `input` on they are offsets in the arena; `other` is a second input or the scratch.{} */
static const struct as_step {{
    {} kernel, layer, moves, first, count, input_row, input, other, output{};
}} as_steps[] = {{
{}}};

)",
                   schedule_.training ? " The last two are one more\n * than the offset of what is trained, "
                                        "or of its moments, and 0 if it is frozen."
                                      : "",
                   word, schedule_.training ? ", weights, bias" : "", steps_);
    }

    std::string startingCode() {
        std::string code;
        for (const BufferId id : schedule_.buffers.indexes()) {
            const Buffer& buffer = schedule_.buffers[id];
            const Tensor* initial = schedule_.tensorOf(id);
            if (buffer.storage == Storage::Carried && initial != nullptr &&
                buffer.role != Role::OptimizerState) {
                const std::string table = constants_.addTable(
                    initialValues_.emplace_back(Table::of(*initial)), "initial",
                    (buffer.role == Role::Weight ? "the first values of " : "the variable ") +
                        cLiteral(buffer.name));
                code += fmt::format("    memcpy((uint8_t*)arena + {}, {}, {});\n", plan_.offsets[id], table,
                                    buffer.size);
            } else if (buffer.storage == Storage::Carried) {
                code +=
                    fmt::format("    memset((uint8_t*)arena + {}, 0, {});\n", plan_.offsets[id], buffer.size);
            }
        }
        return code.empty() ? "    (void)arena;\n" : code;
    }

    [[nodiscard]] std::string addressingCode(const std::vector<BufferId>& buffers) const {
        std::string cases;
        for (std::size_t index = 0; index < buffers.size(); ++index) {
            cases += fmt::format("        case {}: return (uint8_t*)arena + {};\n", index,
                                 plan_.offsets[buffers[index]]);
        }
        return cases.empty()
                   ? "    (void)arena;\n    (void)index;\n    return NULL;\n"
                   : fmt::format("    switch (index) {{\n{}        default: return NULL;\n    }}\n", cases);
    }

    [[nodiscard]] std::string loop(std::string_view first, std::string_view past) const {
        const std::string calling =
            std::string(schedule_.training ? trainedLayerCode : fixedLayerCode) + std::string(callingCode);
        return (moves_.empty() ? "" : "    const struct as_move* move = as_moves;\n") +
               fmt::format(loopOfCalls, fmt::arg("first", first), fmt::arg("past", past),
                           fmt::arg("moving", moves_.empty() ? "" : movingCode),
                           fmt::arg("asking", schedule_.options.runtime.inputRows ? askingCode : ""),
                           fmt::arg("calling", kernels_.empty() ? "" : calling));
    }

    [[nodiscard]] std::string functions(const std::string& starting) const {
        const Routine& pass = samplePassOf(schedule_);
        const std::string running =
            schedule_.training ? fmt::format("    as_walk(arena, 0, {}, NULL);\n", counts_.forward)
            : steps_.empty()
                ? "    (void)arena;\n"
                : "    uint8_t* const bytes = arena;\n" + loop("0", "sizeof as_steps / sizeof *as_steps");
        const CFunctions heads = cFunctionsOf(plan_, name_);
        const std::string shared =
            fmt::format("{} {{\n{}}}\n\n{} {{\n{}}}\n\n{} {{\n{}}}\n\n{} {{\n{}}}\n", heads.init, starting,
                        heads.input, addressingCode(pass.inputs), heads.output,
                        addressingCode(schedule_.training ? std::vector{pass.outputs.front()} : pass.outputs),
                        heads.run, running);
        return !schedule_.training
                   ? shared
                   : fmt::format(
                         "static void as_walk(uint8_t* bytes, size_t first, size_t past, struct as_training* "
                         "training) {{\n{}}}\n\n{}{}",
                         loop("first", "past"), shared, cTrainingFunctions(plan_, name_, counts_));
    }

    const Plan& plan_;
    const Schedule& schedule_;
    std::string name_;
    KernelCalls calls_;
    std::vector<std::vector<KernelCall>> written_;  ///< The constants refer to these and the next.
    std::vector<Table> initialValues_;
    CallCounts counts_;
    CConstants constants_;
    std::vector<std::string_view> kernels_;
    std::string steps_;
    std::string moves_;
    std::int64_t largestWord_ = 0;
    bool usesCmsis_ = false;
};

}  // namespace

std::string cProgramSource(const Plan& plan, const std::string& name, const std::string& header) {
    return ProgramWriter(plan, name).source(header);
}

}  // namespace arenascope
