#include "core/planning/runtimes/onert_micro/device_heap.h"

#include "core/ir/ruled_out.h"
#include "core/planning/runtimes/onert_micro/heap_size.h"
#include "core/planning/runtimes/onert_micro/import_records.h"
#include "core/planning/runtimes/onert_micro/kernel_records.h"
#include "core/planning/runtimes/onert_micro/runtime_replay.h"

namespace arenascope::onert_micro {
namespace {

/// A first-fit malloc with the user's --alignment and --heap-header.
MallocRules describedMalloc(const RuntimeOptions& options) {
    const Bytes alignment = options.alignment.value_or(defaultHeapAlignment);
    return {.grain = alignment,
            .overhead = alignUp(options.heapHeader.value_or(defaultHeapHeader), alignment),
            .alignment = alignment,
            .cutsHighEnd = false};
}

/// Nothing for a malloc whose rules are not known. Whoever describes a header or an alignment has such a one.
std::optional<MallocRules> knownMalloc(const PlanOptions& options) {
    const Malloc malloc = options.device.resolved().malloc;
    const bool isDescribed = options.runtime.alignment || options.runtime.heapHeader;
    if (malloc == Malloc::FirstFit || (isDescribed && !options.device.malloc)) {
        return std::nullopt;
    }
    ruleOutUnless(!isDescribed, "{} has its own {} and {}; use them with {}",
                  mention("malloc", nameOf(malloc)), mention("alignment"), mention("heap-header"),
                  mention("malloc", nameOf(Malloc::FirstFit)));
    return malloc == Malloc::NewlibNano ? newlibNano33 : newlibNano43;
}

/// Meant to be enough for any simple malloc. Full newlib, the hungriest that was measured, took up to 1.29
/// times newlib-nano's heap; it grows by pages, and its libstdc++ takes a reserve at start-up.
Bytes heapForAnyMalloc(Bytes largestSimulated) {
    constexpr std::int64_t percent = 130;
    constexpr Bytes startUpReserve{2528};
    constexpr Bytes page{4096};
    return alignUp(largestSimulated * percent / 100 + startUpReserve, page);
}

OutsidePart runtimeObjects(const Schedule& schedule) {
    constexpr Bytes iostreamStartUp{88};
    const Bytes interpreter = schedule.training ? 116_B : 12_B;
    return {.name = "start-up",
            .bytes = iostreamStartUp + interpreter,
            .why =
                "The runtime includes <iostream>, which takes its bytes from malloc before main: add them to "
                "the heap that you link. The interpreter object lies wherever the application puts it.",
            .entries = {{"<iostream>", iostreamStartUp}, {"the interpreter object", interpreter}}};
}

bool areRecordsProved(const Schedule& schedule) {
    const auto isUnmeasuredBackward = [&](const Step& step) {
        return step.phase == Phase::Backward && schedule.operatorOf(step)->code == OpCode::STRIDED_SLICE;
    };
    return std::ranges::none_of(schedule.steps, isUnmeasuredBackward) &&
           std::ranges::all_of(schedule.model->graphs, [](const Graph& graph) {
               return std::ranges::all_of(
                   graph.operators, [&](const Operator& op) { return areKernelRecordsProved(graph, op); });
           });
}

/// Shows a run in the steady state, in a heap of the given size.
void drawSteadyRun(ScheduleBuilder& builder, ArenaIndex arena, const RunLayout& layout,
                   const MallocRules& rules, Bytes size) {
    HeapPicture picture;
    WatchedMalloc heap{SimulatedMalloc(rules, size), &picture};
    replayImport(heap, builder.schedule(), layout);
    RuntimeReplay runtime(heap, builder.schedule(), layout);
    runtime.runUntilSteady();
    picture.startRun();
    runtime.run();
    std::move(picture).addTo(builder, arena, size, rules.alignment);
    noteSplitHole(builder.schedule(), arena);
}

std::string_view foreignBlockInWords(ForeignBlock::When when) {
    switch (when) {
        case ForeignBlock::When::FreedBeforeImport: return "left as a hole before the import";
        case ForeignBlock::When::KeptFromImport: return "kept from the import on";
        case ForeignBlock::When::KeptFromFirstRun: break;
    }
    return "kept from the first run on";
}

Finding foreignBlockFinding(HeapMeter& meter, const MallocRules& rules, Bytes own) {
    using enum ForeignBlock::When;
    // Small blocks, such as a string or a timer, with the most telling first in case the work runs out.
    constexpr std::array sizes{100_B, 12_B, 52_B, 256_B, 24_B, 36_B, 4_B, 76_B, 160_B};
    // A change beyond the block's own size and a twentieth of the heap deserves a warning.
    constexpr std::int64_t harmlessShare = 20;
    Bytes least = own;
    Bytes most = own;
    std::optional<ForeignBlock> worst;
    std::int64_t trials = 0;
    for (const Bytes size : sizes) {
        for (const ForeignBlock::When when : {FreedBeforeImport, KeptFromImport, KeptFromFirstRun}) {
            const ForeignBlock block{when, size};
            const HeapSize heap =
                trials > 0 && meter.isSpent() ? HeapSize{.isLeast = false} : meter.smallestHeap(rules, block);
            if (heap.isLeast) {
                ++trials;
                least = std::min(least, heap.bytes);
                worst = heap.bytes > most ? block : worst;
                most = std::max(most, heap.bytes);
            }
        }
    }
    std::string message = "This size holds for a heap that only onert-micro uses.";
    if (trials > 0) {
        const auto change = [&](Bytes size) {
            return 100.0 * static_cast<double>((size - own).value) / static_cast<double>(own.value);
        };
        message += fmt::format(
            " In {} with one small block of the application's in it, the heap was {} to {} "
            "bytes ({:+.1f}% to {:+.1f}%).",
            counted(trials, "simulation"), groupedDigits(least.value), groupedDigits(most.value),
            change(least), change(most));
    }
    if (worst) {
        message += fmt::format(" The worst was {} bytes {}.", worst->size, foreignBlockInWords(worst->when));
    }
    const bool matters = worst && most - own - worst->size > own / harmlessShare;
    return {matters ? Level::Warning : Level::Note, FindingKind::OwnHeap, message};
}

void useKnownMalloc(ScheduleBuilder& builder, ArenaIndex arena, const RunLayout& layout,
                    const MallocRules& rules) {
    Schedule& schedule = builder.schedule();
    HeapMeter meter(schedule, layout);
    const HeapSize size = meter.smallestHeap(rules);
    HeapMeter foreignMeter(schedule, layout);
    schedule.findings.push_back(foreignBlockFinding(foreignMeter, rules, size.bytes));
    schedule.assumptions.push_back(fmt::format(
        "onert-micro's portable kernels on a 32-bit CPU, with libstdc++ and the malloc of {}. The heap stops "
        "growing after {}, and the plan shows a run after that. The stack is not counted.",
        nameOf(schedule.options.device.resolved().malloc),
        counted(size.growingRuns, schedule.training ? "training step" : "run")));
    if (size.dependsOnRounds) {
        schedule.assumptions.emplace_back("Each WHILE loop is simulated until the heap stops growing.");
    }
    schedule.arenas[arena].exact = size.isLeast && !size.dependsOnRounds && areRecordsProved(schedule);
    drawSteadyRun(builder, arena, layout, rules, size.bytes);
}

}  // namespace

void fitHeapToDevice(ScheduleBuilder& builder, ArenaIndex arena, const RunLayout& layout) {
    Schedule& schedule = builder.schedule();
    if (const std::optional<MallocRules> rules = knownMalloc(schedule.options)) {
        useKnownMalloc(builder, arena, layout, *rules);
        schedule.outside.push_back(runtimeObjects(schedule));
        return;
    }
    const MallocRules described = describedMalloc(schedule.options.runtime);
    HeapMeter meter(schedule, layout);
    const Bytes onCortexM = meter.unlimitedHeap(newlibNano33);
    const Bytes simulated = meter.unlimitedHeap(described);
    const Bytes enough =
        heapForAnyMalloc(std::max({onCortexM, simulated, meter.unlimitedHeap(newlibNano43)}));
    schedule.arenas[arena].exact = false;
    schedule.assumptions.push_back(fmt::format(
        "onert-micro's portable kernels, and a first-fit malloc that aligns to {} bytes and keeps {} before "
        "each block.",
        described.alignment, counted(schedule.arenas[arena].blockHeader.value, "byte")));
    if (!schedule.options.device.resolved().isMicrocontroller) {
        schedule.arenas[arena].mostOnADevice = enough + runtimeObjects(schedule).bytes;
        schedule.findings.push_back(
            {Level::Note, FindingKind::HeapEstimate,
             sentence(
                 "No device is chosen, so the heap is an estimate from the tensors alone, and is usually too "
                 "small. On a Cortex-M with newlib-nano it is {}. Choose a device with {} or {}.",
                 exactSize(onCortexM), mention("cpu"), mention("board"))});
        return;
    }
    drawSteadyRun(builder, arena, layout, described, simulated);
    schedule.outside.push_back(
        {.name = "malloc margin",
         .bytes = enough - simulated,
         .exact = false,
         .why = sentence("The rules of this device's malloc are not known, so the heap is an estimate that "
                         "errs upwards. With newlib-nano, say {} for the exact size.",
                         mention("malloc", "newlib-nano"))});
    schedule.outside.push_back(runtimeObjects(schedule));
    schedule.findings.push_back(
        {Level::Note, FindingKind::OwnHeap, "This size is for a heap that only onert-micro uses."});
}

}  // namespace arenascope::onert_micro
