#include "core/planning/runtimes/compiled/row_schedule.h"

#include <map>

#include "core/planning/runtimes/schedule_builder.h"
#include "core/planning/streaming/portable_costs.h"
#include "core/planning/streaming/window_layout.h"

namespace arenascope {
namespace {

constexpr ArenaIndex onlyArena{0};

/// For each call, whether its output's window is still there at the layer's next call.
std::vector<bool> growingWindows(const RowProblem& problem, const RowOrder& order) {
    std::vector<bool> grows(order.size());
    IndexedVector<LayerIndex, std::size_t> lastCall(problem.tasks.size());
    RowState state(problem);
    for (std::size_t at = 0; at < order.size(); state.run(order[at++])) {
        const LayerIndex layer = order[at].layer;
        if (const ValueIndex output = problem.tasks[layer].output; output.valid() && state.done(layer) > 0) {
            grows[lastCall[layer]] = !state.windowOf(output).empty();
        }
        lastCall[layer] = at;
    }
    return grows;
}

class RowScheduler {
public:
    RowScheduler(ScheduleBuilder& builder, const RowProblem& problem, Bytes room)
        : builder_(builder),
          graph_(builder.schedule().model->graphs[builder.schedule().entry]),
          device_(builder.schedule().options.device.resolved()),
          trains_(builder.schedule().training.has_value()),
          problem_(problem),
          program_(problem.program),
          room_(room),
          state_(problem),
          layout_(problem, {variableBytesOf(program_), variableBytesOf(program_) + room}),
          ofValues_(program_.values.size()),
          ofLayers_(program_.layers.size()),
          windowCounts_(program_.values.size()) {}

    Routine add(const RowOrder& order) && {
        addVariables();
        Routine pass{.graph = builder_.schedule().entry, .steps = {builder_.schedule().steps.nextIndex()}};
        // A later pass of a training step takes its inputs where its first step wants them.
        const bool startsRun = pass.steps.first == StepIndex(0);
        for (const WindowLayout::Block& input :
             startsRun ? layout_.blocks() : std::vector<WindowLayout::Block>()) {
            follow(input, StepIndex(-1));
            pass.inputs.push_back(ofValues_[input.value]);
        }
        const std::vector<bool> grows = growingWindows(problem_, order);
        for (std::size_t at = 0; at < order.size(); state_.run(order[at++])) {
            addStep(order[at], grows[at]);
            for (const ValueIndex input :
                 !startsRun && at == 0 ? program_.inputs : std::vector<ValueIndex>()) {
                pass.inputs.push_back(ofValues_[input]);
            }
        }
        for (const ValueIndex output : program_.outputs) {
            pass.outputs.push_back(ofValues_[output]);
        }
        pass.steps.past = builder_.schedule().steps.nextIndex();
        return pass;
    }

private:
    void addVariables() {
        Bytes offset;
        for (std::int32_t count = 0; const ValueIndex index : program_.values.indexes()) {
            if (const RowValue& value = program_.values[index]; value.isVariable()) {
                ofValues_[index] = builder_.addBuffer({.key = fmt::format("var{}", count++),
                                                       .name = value.variable,
                                                       .role = Role::State,
                                                       .storage = Storage::Carried,
                                                       .size = value.size,
                                                       .alignment = windowAlignment,
                                                       .arena = onlyArena,
                                                       .graph = value.initialGraph,
                                                       .tensor = value.initial,
                                                       .pinned = offset});
                offset += alignUp(value.size, windowAlignment);
            }
        }
    }

    Buffer describe(const WindowLayout::Block& block, StepIndex step) {
        const GraphIndex graph = builder_.schedule().entry;
        if (!block.value.valid()) {
            const RowLayer& layer = program_.layers[block.layer];
            return {.key = fmt::format("op{}.s0.{}", layer.op, step),
                    .name = layer.sums > 0_B ? "sums" : "scratch",
                    .role = Role::Scratch,
                    .alignment = windowAlignment,
                    .graph = graph,
                    .window = Window{0_B, block.held.size(), block.held.size()}};
        }
        const RowValue& value = program_.values[block.value];
        const Tensor& tensor = graph_.tensors[value.tensor];
        const std::int32_t earlier = windowCounts_[block.value]++;
        const bool isInput = std::ranges::count(program_.inputs, block.value) > 0;
        return {.key = earlier == 0 ? fmt::format("t{}", value.tensor)
                                    : fmt::format("t{}.{}", value.tensor, earlier),
                .name = tensor.name,
                .role = isInput                      ? Role::Input
                        : value.isOutput && !trains_ ? Role::Output
                                                     : Role::Activation,
                .alignment = sizeOf(tensor.type, {}),
                .graph = graph,
                .tensor = value.tensor,
                .window = Window{block.held.begin, value.rowSize, value.size}};
    }

    /// Gives the block a buffer for the step: the one that it had, unless it has changed or moved.
    void follow(const WindowLayout::Block& block, StepIndex step) {
        BufferId& id = block.value.valid() ? ofValues_[block.value] : ofLayers_[block.layer];
        const bool isKept = block.value.valid() || program_.layers[block.layer].sums > 0_B;
        const bool continues = id.valid() && isKept && builder_[id].held().end > block.held.begin;
        if (!continues || builder_[id].held() != block.held || builder_[id].pinned != block.offset) {
            Buffer buffer = describe(block, step);
            buffer.size = block.held.size();
            buffer.arena = onlyArena;
            buffer.pinned = block.offset;
            if (continues) {
                const Buffer& before = builder_[id];
                buffer.window->previous = id;
                const bool moves = *before.pinned - before.held().begin != block.offset - block.held.begin;
                moving_ += moves ? movingInstructions(before.held().end - block.held.begin) : 0;
            }
            id = builder_.addBuffer(std::move(buffer));
        }
        builder_.keepAlive(id, step);
    }

    void addInputs(Step& step, const RowLayer& layer) {
        std::map<std::int32_t, Operand> inputs;
        for (const RowPart& part : layer.parts) {
            const Range own = part.shareOf(*step.rows);
            for (const RowSource& source : part.sources) {
                if (const ByteRange read = own.empty() ? ByteRange() : source.bytesRead(own);
                    source.value.valid() && !read.empty()) {
                    ByteRange& all =
                        inputs
                            .try_emplace(source.slot, Operand{Port::Input, source.slot,
                                                              ofValues_[source.value], Access::Read, read})
                            .first->second.part;
                    all = {std::min(all.begin, read.begin), std::max(all.end, read.end)};
                }
            }
        }
        for (const auto& [slot, operand] : inputs) {
            step.operands.push_back(operand);
        }
    }

    void addStep(RowCall call, bool growsAgain) {
        const RowLayer& layer = program_.layers[call.layer];
        const std::int32_t done = state_.done(call.layer);
        const Range rows = problem_.rowsOf(call.layer, {done, done + call.units});
        const KernelChoice kernels = chooseKernels(layer, rows, room_ - state_.during(call), device_);
        layout_.prepare(state_, call, kernels.scratch, growsAgain);
        moving_ = 0;
        for (const WindowLayout::Block& block : layout_.blocks()) {
            follow(block, builder_.lastStep() + 1);
        }

        // The estimates are measured on the cores that have these instructions, and not for training.
        const bool hasEstimate = !trains_ && (device_.simd == Simd::Dsp || device_.simd == Simd::Helium);
        Step step{.graph = builder_.schedule().entry,
                  .op = layer.op,
                  .type = layer.op.valid() ? graph_.operators[layer.op].typeName() : "INPUT",
                  .instructions = hasEstimate ? kernels.instructions + moving_ : 0,
                  .rows = rows};
        addInputs(step, layer);
        if (const ByteRange made{layer.madeBy(rows.begin), layer.madeBy(rows.end)}; !made.empty()) {
            const BufferId output = ofValues_[layer.output];
            step.operands.push_back({Port::Output, layer.slot, output,
                                     builder_[output].held() == made ? Access::Write : Access::Modify, made});
        }
        if (layer.keepsSums(rows) || kernels.scratch > 0_B) {
            step.operands.push_back({Port::Scratch, 0, ofLayers_[call.layer],
                                     layer.sums > 0_B && done > 0 ? Access::Modify : Access::Write});
        }
        builder_.addStep(std::move(step));
    }

    ScheduleBuilder& builder_;
    const Graph& graph_;
    Device device_;
    bool trains_;
    const RowProblem& problem_;
    const RowProgram& program_;
    Bytes room_;
    RowState state_;
    WindowLayout layout_;
    IndexedVector<ValueIndex, BufferId> ofValues_;
    IndexedVector<LayerIndex, BufferId> ofLayers_;  ///< Their sums or scratch.
    IndexedVector<ValueIndex, std::int32_t> windowCounts_;
    std::int64_t moving_ = 0;  ///< Instructions, before the step that is being added.
};

}  // namespace

Schedule scheduleOfRows(const ModelPtr& model, const PlanOptions& options, const RowProblem& problem,
                        const RowOrder& order, Bytes room) {
    ScheduleBuilder builder(model, options);
    builder.schedule().arenas.add({.name = "arena"});
    Routine pass = RowScheduler(builder, problem, room).add(order);
    builder.schedule().passes.push_back(builder.schedule().routines.add(std::move(pass)));
    Schedule schedule = std::move(builder).finish();
    schedule.arenas[onlyArena].events = eventsFromLifetimes(schedule, onlyArena);
    return schedule;
}

Routine addFrozenRows(ScheduleBuilder& builder, const RowProblem& problem, const RowOrder& order,
                      Bytes room) {
    return RowScheduler(builder, problem, room).add(order);
}

Bytes variableBytesOf(const RowProgram& program) {
    Bytes size;
    for (const RowValue& value : program.values) {
        size += value.isVariable() ? alignUp(value.size, windowAlignment) : 0_B;
    }
    return size;
}

}  // namespace arenascope
