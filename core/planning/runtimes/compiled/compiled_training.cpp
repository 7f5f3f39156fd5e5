#include "core/planning/runtimes/compiled/compiled_training.h"

#include "core/base/limits.h"
#include "core/ir/ruled_out.h"
#include "core/planning/runtimes/compiled/program_size.h"
#include "core/planning/runtimes/compiled/row_schedule.h"
#include "core/planning/runtimes/ideal/ideal.h"
#include "core/planning/streaming/longer_calls.h"
#include "core/planning/streaming/sections.h"

namespace arenascope {
namespace {

/// The least order that sections give. The search through all orders would gain little beside the trained
/// part.
struct FrozenRows {
    FrozenRows(const Model& front, const PlanOptions& options, const std::stop_token& stop)
        : outputs(front.graphs[entryGraph(front, options.shapes.signature)].outputs),
          program(rowProgramFor(front, options)),
          problem(program, options.device.resolved()) {
        ruleOutUnless(std::ranges::none_of(program.values, &RowValue::isVariable),
                      "{}: a compiled program cannot train a model with variables", front.name);
        const Sections sections(problem, stop, [](double /*share*/) {});
        room = sections.leastPeak();
        order = withLongerCalls(problem, sections.fastestIn(room), room, stop);
    }

    /// The caller fills whole inputs, so the first step must hold them.
    [[nodiscard]] bool canStream() const {
        const RowState start(problem);
        return !order.empty() && std::ranges::all_of(program.inputs, [&](ValueIndex input) {
            return start.windowOf(input).size() == program.values[input].size;
        });
    }

    std::vector<TensorIndex> outputs;
    RowProgram program;
    RowProblem problem;
    Bytes room;
    RowOrder order;
};

void addProgress(Schedule& schedule) {
    constexpr ArenaIndex arena{0};
    schedule.buffers.add({.key = std::string(progressKey),
                          .name = "progress",
                          .role = Role::Bookkeeping,
                          .storage = Storage::Carried,
                          .size = 8_B,
                          .alignment = 4_B,
                          .arena = arena,
                          .first = StepIndex(-1),
                          .last = schedule.steps.nextIndex() - 1,
                          .graph = schedule.entry,
                          .rule = "It counts the updates, and the micro-batches since the last."});
    schedule.arenas[arena].events = eventsFromLifetimes(schedule, arena);
}

}  // namespace

TrainingScheduler compiledTrainingScheduler(const ModelPtr& model, const PlanOptions& options,
                                            const std::stop_token& stop) {
    const GraphIndex entry = entryGraph(*model, options.shapes.signature);
    ruleOutUnless(std::ssize(model->graphs[entry].operators) <= limits::compiledLayers,
                  "{}: a compiled program has at most {} layers", model->name,
                  groupedDigits(limits::compiledLayers));
    const auto frozen = std::make_shared<const FrozenRows>(
        modelBefore(*model, entry, TrainingAgenda(*model, options).firstWhole), options, stop);
    const FrozenSteps addSteps = [frozen](ScheduleBuilder& builder, TensorBuffers& values) {
        const Routine rows = addFrozenRows(builder, frozen->problem, frozen->order, frozen->room);
        for (std::size_t at = 0; at < rows.outputs.size(); ++at) {
            values[frozen->outputs[at]] = rows.outputs[at];
        }
        return rows.inputs;
    };
    return [model, options,
            steps = frozen->canStream() ? addSteps : FrozenSteps()](const RecomputedOperators& recomputed) {
        Schedule schedule = scheduleIdeal(model, options, {.recomputed = recomputed, .frozenSteps = steps});
        addProgress(schedule);
        addProgramSizes(schedule);
        return schedule;
    };
}

}  // namespace arenascope
