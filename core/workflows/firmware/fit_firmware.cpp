#include "core/workflows/firmware/fit_firmware.h"

#include <algorithm>
#include <numeric>

#include "core/planning/search/plan_model.h"
#include "core/workflows/firmware/open_firmware.h"

namespace arenascope {
namespace {

/// A rewrite adds to the tail, which can undo what an earlier one gained. So a model gets a second turn.
constexpr int mostTurnsOfAModel = 2;

/// `fit.result` with its models in the order that needs least.
void takeBestOrder(FirmwareFit& fit) {
    if (!fit.result.verdict->lacksRam() || fit.result.bestOrder.requiredBytes >= fit.result.requiredBytes) {
        return;
    }
    std::vector<PlanPtr> plans;
    std::vector<std::size_t> order;
    for (const std::size_t position : fit.result.bestOrder.models) {
        plans.push_back(fit.result.plans[position]);
        order.push_back(fit.order[position]);
    }
    fit.order = std::move(order);
    fit.result = makeFirmware(std::move(plans), fit.given.options.budget);
}

/// Rewrites the model that sets the size. False if no rewrite brings the firmware closer to fitting.
bool shrinkDecidingModel(FirmwareFit& fit, const ModelPtr& model, PlanOptions options,
                         const std::stop_token& stop) {
    const std::size_t position = fit.result.decidingModel();
    const Bytes headroom = fit.result.verdict->headroom;
    options.budget = {.ram = std::max(fit.result.plans[position]->requiredBytes + headroom, 1_B)};
    options.device.board.clear();
    const std::vector<PlanPtr> before = fit.result.plans;
    for (const Remedy& remedy : findRemedies(model, options, stop).ranked) {
        if (!remedy.rewritten || !remedy.stockRuntime) {
            continue;  // The other remedies are settings, which would change all the models.
        }
        PlanOptions rewritten = remedy.options;
        rewritten.budget = {};
        rewritten.device = fit.given.options.device;
        std::vector<PlanPtr> plans = before;
        plans[position] = planModel(remedy.rewritten, rewritten, stop);
        Firmware tried = makeFirmware(std::move(plans), fit.given.options.budget);
        if (tried.verdict->headroom > fit.result.verdict->headroom) {
            fit.result = std::move(tried);
            fit.rewrites.insert_or_assign(fit.order[position], remedy);
        }
        if (!fit.result.verdict->lacksRam()) {
            break;
        }
    }
    return fit.result.verdict->headroom > headroom;
}

}  // namespace

FirmwareFit fitFirmware(const std::vector<ModelPtr>& models, const PlanOptions& options,
                        const std::stop_token& stop) {
    require(options.budget.limitsRam(), "fit needs --budget SIZE, --bank NAME=SIZE or --board NAME");
    FirmwareFit fit{.given = planFirmware(models, options, stop)};
    fit.result = fit.given;
    fit.order.resize(models.size());
    std::iota(fit.order.begin(), fit.order.end(), 0);
    std::vector<int> turns(models.size());
    takeBestOrder(fit);
    while (fit.result.verdict->lacksRam() && !stop.stop_requested()) {
        const std::size_t model = fit.order[fit.result.decidingModel()];
        const bool wasAtItsSmallest = fit.rewrites.contains(model) && !fit.rewrites.at(model).fits;
        if (wasAtItsSmallest || ++turns[model] > mostTurnsOfAModel ||
            !shrinkDecidingModel(fit, models[model], options, stop)) {
            break;
        }
        takeBestOrder(fit);
    }
    return fit;
}

}  // namespace arenascope
