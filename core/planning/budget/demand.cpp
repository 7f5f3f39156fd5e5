#include "core/planning/budget/demand.h"

#include <algorithm>

#include "core/base/sentence.h"
#include "core/planning/budget/banks.h"
#include "core/planning/budget/npu_need.h"
#include "core/planning/options/option_changes.h"
#include "core/planning/options/runtime_traits.h"

namespace arenascope {
namespace {

/// Each arena and each part outside them, which a runtime allocates one by one.
std::vector<Piece> separatePieces(const Plan& plan) {
    const Schedule& schedule = plan.schedule;
    std::vector<Piece> pieces;
    for (const ArenaIndex arena : plan.arenas.indexes()) {
        const std::string& name = schedule.arenas[arena].name;
        const bool isBound = isMadeForBank(schedule, arena);
        pieces.push_back({{isBound ? "buffers" : name}, plan.arenas[arena].bytes, isBound ? name : ""});
    }
    for (const OutsidePart& part : plan.outside) {
        pieces.push_back({{part.name}, part.bytes});
    }
    std::erase_if(pieces, [](const Piece& piece) { return piece.bytes == 0_B; });
    return pieces;
}

std::string doubtAbout(const Plan& plan) {
    const PlanOptions& options = plan.schedule.options;
    const RuntimeTraits& runtime = traitsOf(options);
    if (std::ranges::count(plan.findings, FindingKind::OpenShape, &Finding::kind) > 0) {
        return sentence("the size of an input is open; give it with {}", mention("shape"));
    }
    if (plan.hasUnknownSizes) {
        return "some sizes are not known";
    }
    if (std::ranges::count(plan.findings, FindingKind::OtherDevice, &Finding::kind) > 0) {
        return "the plan was made for another device";
    }
    if (runtime.needsOperatingSystem &&
        std::ranges::count(plan.outside, "records", &OutsidePart::name) == 0) {
        return "this saved plan counts only a part of the heap; plan its model again";
    }
    if (runtime.ships && options.device.resolved().isMicrocontroller && !isStock(options)) {
        return fmt::format("{} on the device would not use these offsets", nameOf(runtime.runtime));
    }
    if (const auto own = fixedAlignmentOf(options); own && options.runtime.alignment.value_or(*own) != *own) {
        return fmt::format("{} would not use this alignment", nameOf(runtime.runtime));
    }
    return {};
}

std::string settingOf(const Schedule& schedule) {
    const RuntimeTraits& runtime = traitsOf(schedule.options);
    const DeviceOptions& device = schedule.options.device;
    if (!runtime.ships && (device.cpu || !device.board.empty()) && flashBytesOf(schedule) > 0_B) {
        return " in theory only";
    }
    const WhatIfOptions& changes = schedule.options.whatIf;
    const bool isResized = std::ranges::count(schedule.findings, FindingKind::Resized, &Finding::kind) > 0;
    return fmt::format("{}{}{}", runtime.dependsOnCpu && !device.cpu ? " on a desktop" : "",
                       needsNpu(schedule) ? " if there is an Ethos-U NPU" : "",
                       changes.needsTraining() ? " once retrained"
                       : changes.any()         ? " once converted"
                       : isResized             ? " once exported with these shapes"
                                               : "");
}

}  // namespace

std::vector<Piece> splitPieces(Bytes headPart, Bytes tailPart) {
    return {{{std::string(headPiece)}, headPart}, {{std::string(tailPiece)}, tailPart}};
}

bool isMadeForBank(const Schedule& schedule, ArenaIndex arena) {
    return traitsOf(schedule.options).placesBuffersInBanks &&
           std::ranges::count(schedule.options.budget.banks, schedule.arenas[arena].name, &Bank::name) > 0;
}

Demand demandOf(const Plan& plan) {
    Demand demand{.whole = {.bytes = plan.requiredBytes},
                  .apart = separatePieces(plan),
                  .flash = flashBytesOf(plan.schedule),
                  .estimated = plan.estimated,
                  .faulty = plan.hasErrors(),
                  .doubt = doubtAbout(plan),
                  .setting = settingOf(plan.schedule)};
    for (const Piece& piece : demand.apart) {
        demand.whole.holds.push_back(piece.holds.front());
    }
    if (traitsOf(plan.schedule.options).hasOneBlock) {
        const auto& split = plan.schedule.split;
        demand.whole.holds = {std::string(headPiece), std::string(tailPiece)};
        demand.apart = split ? splitPieces(split->headPart(plan.totalBytes), split->tailPart) : Layout();
    }
    for (const ArenaIndex arena : plan.arenas.indexes()) {
        demand.uncertainty +=
            std::max(plan.schedule.arenas[arena].mostOnADevice - plan.arenas[arena].bytes, 0_B);
    }
    return demand;
}

bool hasFlash(const PlanOptions& options) {
    // The desktop stands in for a device that has not been named.
    const Device device = options.device.resolved();
    return !traitsOf(options).needsOperatingSystem && (device.isMicrocontroller || device.cpu == Cpu::Host);
}

std::string_view storageTitle(const PlanOptions& options) {
    return hasFlash(options) ? "Flash" : "File";
}

BudgetOptions judgedBudget(const PlanOptions& options) {
    BudgetOptions budget = options.budget;
    if (!hasFlash(options)) {
        budget.flash.reset();
    }
    return budget;
}

Bytes flashBytesOf(const Schedule& schedule) {
    if (schedule.programBytes) {
        return *schedule.programBytes;
    }
    // A plan saved by an earlier release knows only its model's constants.
    return schedule.model ? schedule.model->fileBytes()
                          : std::max(schedule.origin.fileBytes, schedule.origin.constantBytes);
}

}  // namespace arenascope
