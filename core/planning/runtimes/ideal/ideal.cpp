#include "core/planning/runtimes/ideal/ideal.h"

#include "core/base/sentence.h"
#include "core/planning/options/option_changes.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/runtimes/ideal/in_place.h"
#include "core/planning/runtimes/ideal/training_passes.h"
#include "core/planning/runtimes/ideal/work.h"
#include "core/simplify/float_head.h"

namespace arenascope {
namespace {

constexpr Bytes idealAlignment{16};

void addInferencePass(ScheduleBuilder& builder, const IdealChoices& choices) {
    const Model& model = *builder.schedule().model;
    builder.addForwardPass({.order = [&](GraphIndex graph) {
        const auto chosen = choices.orders.find(graph);
        return chosen != choices.orders.end() ? chosen->second
                                              : fileOrder(model.graphs[graph].operators.size());
    }});
}

void addUserScratch(ScheduleBuilder& builder) {
    for (const StepIndex index : builder.schedule().steps.indexes()) {
        const Step& step = builder.schedule().steps[index];
        if (!step.runsForward()) {
            continue;
        }
        if (const auto size = builder.userScratch(step.graph, step.op)) {
            builder.addScratch(index, *size, sentence("scratch given with {}", mention("scratch")));
        }
    }
}

void keepInputs(ScheduleBuilder& builder) {
    const Schedule& schedule = builder.schedule();
    for (const RoutineIndex pass : schedule.passes) {
        for (const BufferId input : schedule.routines[pass].inputs) {
            if (input.valid()) {
                builder.keepAlive(input, schedule.routines[pass].steps.past - 1);
                builder[input].rule = sentence("{} holds it to the end.", mention("keep-input"));
            }
        }
    }
}

void fillArena(Schedule& schedule) {
    const ArenaIndex arena =
        schedule.arenas.add({.name = "arena",
                             .blockHeader = schedule.options.runtime.heapHeader.value_or(0_B),
                             .plansOverlaps = schedule.options.runtime.overlap});
    for (Buffer& buffer : schedule.buffers) {
        if (buffer.storage == Storage::Transient || buffer.storage == Storage::Carried) {
            buffer.arena = arena;
            buffer.alignment = buffer.window
                                   ? buffer.alignment
                                   : schedule.options.runtime.alignment.value_or(
                                         fixedAlignmentOf(schedule.options).value_or(idealAlignment));
        }
    }
}

void addIdealNotes(Schedule& schedule, const IdealChoices& choices) {
    const PlanOptions& options = schedule.options;
    const bool isYardstick = !traitsOf(options).ships;
    if (!options.runtime.keepInput && isYardstick) {
        schedule.findings.push_back(
            {.kind = FindingKind::InputOverwritten,
             .message =
                 sentence("a run overwrites its inputs, so fill them again before the next; {} keeps them",
                          mention("keep-input"))});
    }
    if (choices.orders.contains(schedule.entry)) {
        schedule.findings.push_back(
            {.kind = FindingKind::Reordered,
             .message = "the operators run in another order than the file's, which lowers the peak"});
    }
    if (options.training.recompute) {
        schedule.findings.push_back({.kind = FindingKind::Recompute, .message = recomputationNote(schedule)});
    }
    if (roundsOf(options) > 1) {
        schedule.findings.push_back({.kind = FindingKind::MicroBatch, .message = microBatchNote(schedule)});
    }
    if (!isYardstick) {
        return;
    }
    schedule.assumptions.emplace_back(
        sentence("No runtime ships with these rules: they show how little memory a runtime could need, if "
                 "its kernels needed only the scratch that {} gives.",
                 mention("scratch")));
}

}  // namespace

Schedule scheduleIdeal(const ModelPtr& model, const PlanOptions& options, const IdealChoices& choices) {
    ScheduleBuilder builder(model, options);
    if (options.training.mode == Mode::Training) {
        addTrainingPasses(builder, choices);
    } else {
        addInferencePass(builder, choices);
    }
    addUserScratch(builder);
    if (options.runtime.keepInput) {
        keepInputs(builder);
    }
    Schedule schedule = std::move(builder).finish();
    fillArena(schedule);
    if (choices.inPlace) {
        shareInPlace(schedule);
    }
    schedule.arenas.front().events = eventsFromLifetimes(schedule, ArenaIndex(0));
    addIdealNotes(schedule, choices);
    return schedule;
}

ModelPtr modelToTrain(const Model& model, const PlanOptions& options) {
    if (options.training.mode != Mode::Training || model.imagined || model.file.bytes.empty()) {
        return nullptr;
    }
    const GraphIndex entry = entryGraph(model, options.shapes.signature);
    return withFloatHead(model, entry,
                         listedOperators(model, entry, options.training.trainLayers.value_or(0),
                                         options.training.trainableOps));
}

}  // namespace arenascope
