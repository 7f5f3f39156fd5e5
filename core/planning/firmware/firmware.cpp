#include "core/planning/firmware/firmware.h"

#include <algorithm>
#include <numeric>

#include "core/base/sentence.h"
#include "core/planning/budget/demand.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/runtimes/runtime_rules.h"

namespace arenascope {
namespace {

/// Up to this many models, all 24 orders are tried.
constexpr std::size_t mostModelsInAllOrders = 4;

Bytes startUpBytesOf(const Plan& plan) {
    const auto part = std::ranges::find(plan.schedule.outside, true, &OutsidePart::borrowsArenas);
    return part == plan.schedule.outside.end() ? 0_B : part->bytes;
}

/// A model starts up on top of the earlier models' tails. So, but for padding, it is best to begin with the
/// one whose start-up needs most.
ModelOrder bestOrderOf(const Firmware& firmware) {
    std::vector<std::size_t> order(firmware.plans.size());
    std::iota(order.begin(), order.end(), 0);
    if (!firmware.shared) {
        return {order, 0_B};
    }
    ModelOrder best{order, firmware.shared->requiredBytes};
    const auto consider = [&] {
        std::vector<PlanPtr> plans(order.size());
        std::ranges::transform(order, plans.begin(),
                               [&](std::size_t model) { return firmware.plans[model]; });
        if (const Bytes bytes = rulesOf(firmware.options).shareArena(plans).requiredBytes;
            bytes < best.requiredBytes) {
            best = {order, bytes};
        }
    };
    if (order.size() > mostModelsInAllOrders) {
        std::ranges::stable_sort(order, std::greater{},
                                 [&](std::size_t model) { return startUpBytesOf(*firmware.plans[model]); });
        consider();
        return best;
    }
    while (std::ranges::next_permutation(order).found) {
        consider();
    }
    return best;
}

bool writesBetween(const Plan& plan, Bytes begin, Bytes end) {
    for (const BufferId id : plan.schedule.buffers.indexes()) {
        const Buffer& buffer = plan.schedule.buffers[id];
        if (buffer.arena.valid() &&
            std::max(plan.offsets[id], begin) < std::min(plan.offsets[id] + buffer.size, end)) {
            return true;
        }
    }
    return false;
}

/// The buffers in the head that hold something before or after a run.
std::set<BufferId> lastingBuffers(const Schedule& schedule) {
    std::set<BufferId> lasting;
    for (const RoutineIndex pass : schedule.passes) {
        lasting.insert(schedule.routines[pass].inputs.begin(), schedule.routines[pass].inputs.end());
        lasting.insert(schedule.routines[pass].outputs.begin(), schedule.routines[pass].outputs.end());
    }
    for (const BufferId id : schedule.buffers.indexes()) {
        if (schedule.buffers[id].storage == Storage::Carried) {
            lasting.insert(id);
        }
    }
    std::erase_if(lasting, [&](BufferId id) { return !id.valid() || !schedule.buffers[id].arena.valid(); });
    return lasting;
}

std::vector<Overwrite> overwritesIn(const std::vector<PlanPtr>& plans) {
    std::vector<Overwrite> overwrites;
    for (std::size_t model = 0; model < plans.size(); ++model) {
        const Plan& plan = *plans[model];
        for (const BufferId id : lastingBuffers(plan.schedule)) {
            const Buffer& buffer = plan.schedule.buffers[id];
            Overwrite overwrite{model, id};
            for (std::size_t other = 0; other < plans.size(); ++other) {
                // A later model's start-up may write anywhere below the tail, after the state has been set.
                const bool startsOnIt = buffer.storage == Storage::Carried && other > model;
                if (startsOnIt || (other != model && writesBetween(*plans[other], plan.offsets[id],
                                                                   plan.offsets[id] + buffer.size))) {
                    overwrite.by.push_back(other);
                }
            }
            if (!overwrite.by.empty()) {
                overwrites.push_back(std::move(overwrite));
            }
        }
    }
    return overwrites;
}

Demand demandOfFirmware(const Firmware& firmware) {
    Demand demand{.whole = {.bytes = firmware.requiredBytes},
                  .flash = firmware.flashBytes,
                  .estimated = firmware.estimated,
                  .faulty = firmware.hasErrors};
    for (std::size_t model = 0; model < firmware.plans.size(); ++model) {
        const Demand own = demandOf(*firmware.plans[model]);
        demand.doubt = demand.doubt.empty() ? own.doubt : demand.doubt;
        demand.uncertainty += own.uncertainty;
        // The models share their options, so the longest setting has every condition.
        demand.setting = std::ranges::max(demand.setting, own.setting, {}, &std::string::size);
        demand.whole.holds.push_back(firmware.nameOf(model));
        for (Piece piece : own.apart.empty() ? std::vector{own.whole} : own.apart) {
            piece.holds = {fmt::format("{} of {}", fmt::join(piece.holds, " and "), firmware.nameOf(model))};
            demand.apart.push_back(std::move(piece));
        }
    }
    if (const auto& shared = firmware.shared) {
        demand.whole.holds = {std::string(headPiece), std::string(tailPiece)};
        demand.apart = splitPieces(shared->headPart, shared->tailPart);
    }
    return demand;
}

}  // namespace

const std::string& Firmware::nameOf(std::size_t model) const {
    const Schedule& schedule = plans[model]->schedule;
    return schedule.model ? schedule.model->name : schedule.origin.name;
}

std::string Firmware::name() const {
    std::string name;
    for (std::size_t model = 0; model < plans.size(); ++model) {
        name += (model == 0 ? "" : " + ") + nameOf(model);
    }
    return name;
}

const Buffer& Firmware::bufferOf(const Overwrite& overwrite) const {
    return plans[overwrite.model]->schedule.buffers[overwrite.buffer];
}

std::size_t Firmware::decidingModel() const {
    return shared ? shared->decidingModel
                  : std::ranges::max_element(plans, {}, &Plan::requiredBytes) - plans.begin();
}

Firmware makeFirmware(std::vector<PlanPtr> plans, const BudgetOptions& budget) {
    require(!plans.empty() && plans.size() <= mostFirmwareModels, "a firmware has from 1 to {} models",
            mostFirmwareModels);
    Firmware firmware{.plans = std::move(plans)};
    firmware.options = firmware.plans.front()->schedule.options;
    firmware.options.budget = budget;
    const RuntimeTraits& runtime = traitsOf(firmware.options);
    for (std::size_t model = 0; model < firmware.plans.size(); ++model) {
        const Schedule& schedule = firmware.plans[model]->schedule;
        const Runtime own = traitsOf(schedule.options).runtime;
        require(own == runtime.runtime,
                "{} is planned for {} and {} for {}, but a firmware has one runtime; name it with {}",
                firmware.nameOf(0), nameOf(runtime.runtime), firmware.nameOf(model), nameOf(own),
                mention("runtime"));
        firmware.operators.merge(operatorTypesOf(schedule));
    }
    if (rulesOf(runtime.runtime).shareArena != nullptr && firmware.plans.front()->schedule.model) {
        firmware.shared = rulesOf(runtime.runtime).shareArena(firmware.plans);
    }
    firmware.bestOrder = bestOrderOf(firmware);
    return judgedFirmware(std::move(firmware));
}

Firmware judgedFirmware(Firmware firmware) {
    firmware.overwrites =
        firmware.shared && !firmware.sole() ? overwritesIn(firmware.plans) : std::vector<Overwrite>();
    firmware.hasErrors = std::ranges::any_of(firmware.overwrites, [&](const Overwrite& overwrite) {
        return firmware.bufferOf(overwrite).storage == Storage::Carried;
    });
    firmware.estimated = firmware.shared && firmware.shared->estimated;
    firmware.hasUnknownSizes = false;
    firmware.separateBytes = firmware.flashBytes = 0_B;
    for (const PlanPtr& plan : firmware.plans) {
        firmware.separateBytes += plan->requiredBytes;
        firmware.flashBytes += flashBytesOf(plan->schedule);
        firmware.estimated = firmware.estimated || plan->estimated;
        firmware.hasUnknownSizes = firmware.hasUnknownSizes || plan->hasUnknownSizes;
        firmware.hasErrors = firmware.hasErrors || plan->hasErrors();
    }
    if (firmware.shared) {
        firmware.requiredBytes = firmware.shared->requiredBytes;
    } else {
        firmware.requiredBytes = firmware.bestOrder.requiredBytes = firmware.separateBytes;
    }
    const PlanPtr sole = firmware.sole();
    firmware.requiredBytes = sole ? sole->requiredBytes : firmware.requiredBytes;
    firmware.verdict =
        judge(sole ? demandOf(*sole) : demandOfFirmware(firmware), judgedBudget(firmware.options));
    return firmware;
}

std::set<std::string> operatorTypesOf(const Schedule& schedule) {
    std::set<std::string> types = schedule.model ? schedule.model->operatorTypes() : std::set<std::string>();
    for (const Step& step : schedule.steps) {
        if (step.phase == Phase::Forward && step.op.valid()) {
            types.insert(step.type);
        }
    }
    return types;
}

}  // namespace arenascope
