#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/ir/ruled_out.h"
#include "core/planning/budget/demand.h"
#include "core/planning/runtimes/compiled/compiled_training.h"
#include "core/planning/runtimes/compiled/program_size.h"
#include "core/planning/runtimes/compiled/row_schedule.h"
#include "core/planning/runtimes/ideal/ideal.h"
#include "core/planning/runtimes/runtime_rules.h"
#include "core/planning/streaming/least_order.h"
#include "core/planning/streaming/longer_calls.h"
#include "core/planning/streaming/sections.h"
#include "core/simplify/simplify.h"

namespace arenascope {
namespace {

void settleCompiledOptions(const Model& /*model*/, PlanOptions& options) {
    const bool trains = options.training.mode == Mode::Training;
    ruleOutUnless(!trains || !options.runtime.inputRows,
                  "a program that trains takes its inputs whole; leave out {}", mention("input-rows"));
    ruleOutUnless(trains || options.runtime.planner.value_or(Planner::Optimal) == Planner::Optimal,
                  "a compiled program places its rows itself; leave out {}", mention("planner"));
    // It is no build of TFLite Micro, and has no calls of ESP-NN.
    options.device.sdk.reset();
    options.device.sdkOfBoard = Sdk::Upstream;
    if (options.device.resolved().kernels == KernelLibrary::EspNn) {
        options.device.kernels = KernelLibrary::Reference;
    }
}

ModelPtr simplifiedForCompiling(const Model& model, const PlanOptions& options) {
    // Training names operators and weights by their indexes, which must stay.
    if (options.training.mode == Mode::Training) {
        return modelToTrain(model, options);
    }
    auto loaded = std::make_shared<const Model>(model);
    if (model.imagined || model.file.bytes.empty()) {
        return loaded;
    }
    const bool keepsShapes = options.shapes.inputs.empty() && !options.shapes.batch;
    auto simpler = std::make_shared<Model>(*simplified(loaded, keepsShapes).model);
    simpler->sourceFile = model.file;
    return simpler;
}

Schedule finishedSchedule(const ModelPtr& model, const PlanOptions& options, const RowProblem& problem,
                          const RowOrder& order, Bytes room) {
    ruleOutUnless(variableBytesOf(problem.program) + room <= limits::compiledBytes,
                  "{}: a compiled program's arena is at most {}", model->name,
                  roundedSize(limits::compiledBytes));
    Schedule schedule = scheduleOfRows(model, options, problem, order, room);
    addProgramSizes(schedule);
    if (!options.runtime.inputRows) {
        schedule.findings.push_back(
            {.kind = FindingKind::InputOverwritten,
             .message = "a run overwrites its inputs, so fill them again before the next"});
    }
    return schedule;
}

Schedule scheduleLayerByLayer(const ModelPtr& model, const PlanOptions& options) {
    if (options.training.mode == Mode::Training) {
        return compiledTrainingScheduler(model, options, {})({});
    }
    const RowProgram program = rowProgramFor(*model, options);
    const RowProblem problem(program, options.device.resolved());
    RowOrder order;
    for (const LayerIndex layer : problem.tasks.indexes()) {
        order.push_back({layer, problem.tasks[layer].units});
    }
    return finishedSchedule(model, options, problem, order, peakOf(problem, order));
}

/// The most that the budget leaves for the windows, beside the rest of this program; 0 without one.
Bytes roomInBudget(const PlanOptions& options, const RowProgram& program, Bytes flash) {
    BudgetOptions budget = options.budget;
    budget.flash.reset();
    const Bytes stack = stackBytesOf(options);
    Bytes room;
    for (Bytes step = limits::compiledBytes; step >= windowAlignment && budget.limitsRam(); step = step / 2) {
        const Bytes arena = variableBytesOf(program) + room + step;
        const Demand demand{.whole = {{"arena", "stack"}, arena + stack},
                            .apart = {{{"arena"}, arena}, {{"stack"}, stack}},
                            .flash = flash};
        room += judge(demand, budget)->fit == Fit::Fits ? step : 0_B;
    }
    return room;
}

/// With all the scratch that its calls can use within `room`.
Bytes usefulRoom(const RowProblem& problem, const RowOrder& order, Bytes room) {
    RowState state(problem);
    Bytes useful = peakOf(problem, order);
    for (const RowCall& call : order) {
        const RowTask& task = problem.tasks[call.layer];
        if (const Bytes wanted = state.during(call) + task.scratch.wanted;
            wanted <= room && task.fast[call.units] < task.slow[call.units]) {
            useful = std::max(useful, wanted);
        }
        state.run(call);
    }
    return useful;
}

Finding noteOnBound(const Schedule& schedule, Bytes arena, std::optional<Bytes> bound) {
    const std::string calls = counted(std::ssize(schedule.steps), "call");
    if (!bound) {
        return {.kind = FindingKind::Streamed,
                .message = sentence("these {} are the fastest that the search found within the budget; "
                                    "without one it looks for the least arena",
                                    calls)};
    }
    const std::string distance = arena <= *bound ? "no order of whole rows from the top needs a smaller arena"
                                                 : fmt::format(
                                                       "no order of whole rows from the top needs less than "
                                                       "{}, and the arena is {:.1f} % above that",
                                                       exactSize(*bound),
                                                       100.0 * static_cast<double>((arena - *bound).value) /
                                                           static_cast<double>(std::max(*bound, 1_B).value));
    return {.kind = FindingKind::Streamed,
            .message = fmt::format("the layers run in {}, on a few rows at a time; {}", calls, distance)};
}

Schedule searchRows(const ModelPtr& model, const PlanOptions& options, const SearchControl& control) {
    const RowProgram program = rowProgramFor(*model, options);
    const RowProblem problem(program, options.device.resolved());
    const Sections sections(problem, control.stop, [&](double share) { control.onProgress(share * 0.3); });
    RowOrder order = sections.fastestIn(sections.leastPeak());
    // Where the program lies in RAM, the order with the most calls leaves the least of it.
    const bool liesInRam = !options.budget.modelIn.empty() && options.budget.modelIn != modelInFlash;
    Bytes room = roomInBudget(
        options, program,
        liesInRam ? *finishedSchedule(model, options, problem, order, sections.leastPeak()).programBytes
                  : 0_B);
    std::optional<Bytes> bound;
    if (room >= sections.leastPeak()) {
        order = sections.fastestIn(room);
    } else {
        LeastOrder least = leastOrder(problem, std::move(order), room, control.stop,
                                      [&](double share) { control.onProgress(0.3 + share * 0.6); });
        order = std::move(least.order);
        if (room < peakOf(problem, order)) {
            room = peakOf(problem, order);
            bound = variableBytesOf(program) + least.bound;
        }
    }
    order = withLongerCalls(problem, std::move(order), room, control.stop);
    room = usefulRoom(problem, order, room);
    Schedule schedule = finishedSchedule(model, options, problem, order, room);
    schedule.findings.push_back(noteOnBound(schedule, variableBytesOf(program) + room, bound));
    return schedule;
}

}  // namespace

RuntimeRules compiledRules() {
    return {.schedule = scheduleLayerByLayer,
            .search = searchRows,
            .trainingScheduler = compiledTrainingScheduler,
            .prepareModel = simplifiedForCompiling,
            .takeFileSettings = settleCompiledOptions};
}

}  // namespace arenascope
