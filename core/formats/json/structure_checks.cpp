#include <algorithm>
#include <bit>

#include "core/base/limits.h"
#include "core/formats/json/schedule_checks.h"

namespace arenascope {
namespace {

constexpr std::size_t mostParts = 65'536;
constexpr std::int32_t mostMirrorCopies = 16;

void requireBuffer(const Schedule& schedule, BufferId id) {
    require(schedule.buffers.has(id), "there is no buffer {}", id);
}

void requireBufferOrNone(const Schedule& schedule, BufferId id) {
    if (id.valid()) {
        requireBuffer(schedule, id);
    }
}

void checkSavedOptions(const PlanOptions& options) {
    require(options.shapes.batch.value_or(1) > 0 && options.training.microBatch.value_or(1) > 0,
            "a batch needs a sample");
    require(options.training.trainLayers.value_or(0) >= 0, "train_layers is negative");
    require(options.training.trainableOps.empty() || options.training.trainableOps.begin()->first.valid(),
            "trainable_ops has a negative index");
    require(std::has_single_bit(options.runtime.alignment.value_or(1_B).count()),
            "the alignment is no power of two");
}

void checkSavedWindow(const Schedule& schedule, const Buffer& buffer) {
    const auto& [start, rowSize, tensorSize, previous] = *buffer.window;
    require(buffer.arena == ArenaIndex(0) && buffer.shares.empty() && rowSize > 0_B &&
                rowSize <= limits::compiledBytes && tensorSize <= limits::compiledBytes &&
                buffer.held().end <= tensorSize,
            "its window is out of range, or lies outside the arena");
    if (previous.valid()) {
        requireBuffer(schedule, previous);
        const Buffer& before = schedule.buffers[previous];
        require(before.window && before.tensor == buffer.tensor && before.last + 1 == buffer.first &&
                    before.window->start <= start && start - before.window->start < before.size,
                "its window cannot take over from that of buffer {}", previous);
    }
}

void checkSavedBuffer(const Schedule& schedule, const Buffer& buffer) {
    require(!buffer.cache || (buffer.cache->layer >= 0 && buffer.cache->tokens >= 0),
            "its cache is out of range");
    require(buffer.alignment > 0_B, "its alignment is 0");
    require(buffer.first <= buffer.last && buffer.last < schedule.steps.nextIndex(),
            "its lifetime from step {} to step {} does not lie in a run of {} steps", buffer.first,
            buffer.last, schedule.steps.size());
    require(buffer.graph.valid(), "it has no subgraph");
    require(
        !buffer.arena.valid() || buffer.storage == Storage::Transient || buffer.storage == Storage::Carried,
        "with the storage \"{}\" it can lie in no arena", nameOf(buffer.storage));
    if (buffer.window) {
        checkSavedWindow(schedule, buffer);
    }
    Bytes copied;
    for (const auto& [kind, id, distance, begin, end] : buffer.shares) {
        if (kind == Share::View) {
            require(begin == copied && end <= buffer.size,
                    "its copies must follow each other from byte 0, and end inside it");
            copied = end;
        }
        if (kind == Share::View && !id.valid()) {
            continue;
        }
        requireBuffer(schedule, id);
        const Buffer& other = schedule.buffers[id];
        require(kind != Share::Alias || other.arena == buffer.arena,
                "it is an alias of buffer {}, which lies in another arena", id);
        require(kind != Share::LoopValue || (other.arena == buffer.arena && other.size == buffer.size),
                "its loop value, buffer {}, has another size or arena", id);
        require(kind != Share::View || end - distance <= other.size, "it copies bytes that buffer {} lacks",
                id);
    }
}

void checkAliasChains(const Schedule& schedule) {
    IndexedVector<BufferId, BufferId> reachedFrom(schedule.buffers.size());
    for (const BufferId start : schedule.buffers.indexes()) {
        BufferId at = start;
        for (; at.valid() && !reachedFrom[at].valid(); at = schedule.buffers[at].aliasOf()) {
            reachedFrom[at] = start;
        }
        require(!at.valid() || reachedFrom[at] != start, "buffer {} is an alias of itself", at);
    }
}

void checkSavedStep(const Schedule& schedule, const Step& step) {
    require(step.graph.valid(), "it has no subgraph");
    for (const Operand& operand : step.operands) {
        requireBuffer(schedule, operand.buffer);
        require(operand.slot >= 0, "an operand has a negative slot");
    }
    for (const RoutineIndex child : step.children) {
        require(schedule.routines.has(child), "there is no routine {}", child);
    }
}

void checkMirror(const Schedule& schedule, ArenaIndex arena, const Arena::Mirror& mirror) {
    require(schedule.arenas.has(mirror.source) && !schedule.arenas[mirror.source].mirror,
            "it mirrors arena {}, which has no plan of its own", mirror.source);
    require(mirror.copies >= 0 && mirror.copies <= mostMirrorCopies && schedule.arenas[arena].events.empty(),
            "a mirror has at most {} copies, and no events", mostMirrorCopies);
    for (const Arena::Mirror::Image& image : mirror.images) {
        requireBuffer(schedule, image.buffer);
        requireBuffer(schedule, image.model);
        require(schedule.buffers[image.buffer].arena == arena &&
                    schedule.buffers[image.model].arena == mirror.source && image.copy >= 0 &&
                    image.copy < mirror.copies,
                "buffer {} cannot be copy {} of buffer {}", image.buffer, image.copy, image.model);
    }
}

void checkMallocResult(const Arena& arena, const Arena::MallocResult& result) {
    std::vector<BufferId> claimed;
    for (const auto& [kind, id] : arena.events) {
        if (kind == Event<BufferId>::Claim) {
            claimed.push_back(id);
        }
    }
    std::ranges::sort(claimed);
    require(std::ranges::equal(claimed, result.blocks, {}, {}, &Arena::MallocResult::Block::buffer),
            "\"malloc\" must have a block for each claimed buffer, by rising id");
    for (const auto& [buffer, offset] : result.blocks) {
        require(offset <= result.heapSize, "\"malloc\" puts buffer {} outside its heap", buffer);
    }
}

void checkArenas(const Schedule& schedule) {
    IndexedVector<BufferId, std::int8_t> eventsSeen(schedule.buffers.size());
    checkEach(schedule.arenas, "arena", [&](ArenaIndex index, const Arena& arena) {
        if (arena.mirror) {
            checkMirror(schedule, index, *arena.mirror);
        }
        if (arena.mallocResult) {
            checkMallocResult(arena, *arena.mallocResult);
        }
        for (const auto& [kind, id] : arena.events) {
            requireBuffer(schedule, id);
            require(schedule.buffers[id].arena == index && !schedule.buffers[id].aliasOf().valid(),
                    "it has an event for buffer {}, which has no block of its own in it", id);
            require(eventsSeen[id]++ == (kind == Event<BufferId>::Claim ? 0 : 1),
                    "buffer {} must be claimed once, and then released at most once", id);
        }
    });
}

void checkSavedRoutine(const Schedule& schedule, const Routine& routine) {
    const auto [first, past] = routine.steps;
    require(first.valid() && first <= past && past <= schedule.steps.nextIndex(),
            "there are no steps from {} to {}", first, past);
    require(routine.graph.valid() && routine.repeats > 0, "it needs a subgraph, and to run at least once");
    for (const BufferId input : routine.inputs) {
        requireBuffer(schedule, input);
    }
    for (const BufferId output : routine.outputs) {
        requireBufferOrNone(schedule, output);
    }
    requireBufferOrNone(schedule, routine.target);
}

/// Walks the steps as a run does, and gives the step after the routine.
StepIndex checkCalls(const Schedule& schedule, RoutineIndex routine, StepIndex start, int depth) {
    const auto [first, past] = schedule.routines[routine].steps;
    require(depth <= limits::nesting, "routines are nested more than {} deep", limits::nesting);
    require(first == start && (depth == 0 || first < past), "routine {} should start with step {}", routine,
            start);
    StepIndex at = first;
    while (at < past) {
        const Step& step = schedule.steps[at];
        ++at;
        for (const RoutineIndex child : step.children) {
            at = checkCalls(schedule, child, at, depth + 1);
        }
    }
    require(at == past, "routine {} ends before a routine that it calls", routine);
    return past;
}

}  // namespace

void requireSoundStructure(const Schedule& schedule) {
    require(std::ssize(schedule.steps) <= limits::steps && std::ssize(schedule.buffers) <= limits::tensors &&
                schedule.arenas.size() + schedule.outside.size() <= mostParts &&
                std::ssize(schedule.arenas) * std::ssize(schedule.steps) <= limits::arenaSteps,
            "it has more steps, buffers or arenas than the limits allow");
    require(schedule.entry.valid(), "it has no entry graph");
    require(!schedule.split || schedule.split->alignment > 0_B, "split: its alignment is 0");
    within("options", [&] { checkSavedOptions(schedule.options); });
    checkEach(schedule.buffers, "buffer",
              [&](BufferId, const Buffer& each) { checkSavedBuffer(schedule, each); });
    checkAliasChains(schedule);
    for (const OutsidePart& part : schedule.outside) {
        for (const BufferId buffer : part.buffers) {
            requireBuffer(schedule, buffer);
        }
    }
    checkEach(schedule.steps, "step", [&](StepIndex, const Step& each) { checkSavedStep(schedule, each); });
    checkArenas(schedule);
    checkEach(schedule.routines, "routine",
              [&](RoutineIndex, const Routine& each) { checkSavedRoutine(schedule, each); });
    StepIndex next(0);
    for (const RoutineIndex pass : schedule.passes) {
        require(schedule.routines.has(pass), "passes: there is no routine {}", pass);
        next = checkCalls(schedule, pass, next, 0);
    }
    for (const Finding& finding : schedule.findings) {
        require(
            finding.step < schedule.steps.nextIndex() &&
                std::ranges::all_of(finding.buffers, [&](BufferId id) { return schedule.buffers.has(id); }),
            "the finding \"{}\" names a step or a buffer that is not there", nameOf(finding.kind));
    }
}

}  // namespace arenascope
