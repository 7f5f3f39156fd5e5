#include "core/rewrite/place/place.h"

#include "core/ir/ruled_out.h"
#include "core/model_file/offline_plan.h"
#include "core/planning/checking/kernel_overlaps.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/runtimes/tflm/fault_baseline.h"
#include "core/planning/search/collision_advice.h"
#include "core/planning/search/operator_order.h"
#include "core/planning/search/plan_model.h"
#include "core/rewrite/place/kept_inputs.h"
#include "core/rewrite/place/offline_placement.h"

namespace arenascope {

namespace {

using Orders = std::map<GraphIndex, OperatorOrder>;

/// --scratch may name operators by their indexes.
PlanOptions renumbered(PlanOptions options, const OperatorOrder& order) {
    std::map<std::string, Bytes> moved;
    for (std::size_t position = 0; position < order.size() && !options.runtime.scratch.empty(); ++position) {
        if (const auto given = options.runtime.scratch.extract(std::to_string(order[position].value))) {
            moved[std::to_string(position)] = given.mapped();
        }
    }
    options.runtime.scratch.merge(moved);
    return options;
}

ModelPtr reorderedWithoutPlan(const Model& model, const Orders& orders) {
    auto copy = std::make_shared<Model>(model);
    copy->metadata.erase(offlinePlanName);
    for (const auto& [graph, order] : orders) {
        std::ranges::transform(
            order, copy->graphs[graph].operators.begin(),
            [&, index = graph](OperatorIndex op) { return model.graphs[index].operators[op]; });
    }
    return copy;
}

/// Nothing if the inputs must be kept and cannot be.
std::optional<Rewrite> inOrder(Rewrite result, const Orders& orders, bool overlap,
                               const std::stop_token& stop) {
    const ModelPtr model = result.model;
    const Schedule& before = result.plan->schedule;
    const PlanOptions options =
        orders.contains(before.entry) ? renumbered(before.options, orders.at(before.entry)) : before.options;
    ModelEdit edit(model);
    std::int64_t moved = 0;
    for (const auto& [graph, order] : orders) {
        edit.select(graph);
        edit.setOrder(order);
        for (std::size_t position = 0; position < order.size(); ++position) {
            moved += order[position] == OperatorIndex(position) ? 0 : 1;
        }
    }
    if (moved > 0) {
        result.changes.push_back(fmt::format("Moved {}.", counted(moved, "operator")));
    }
    if (traitsOf(options).readsOfflinePlan) {
        addOfflinePlan(edit, plainSchedule(*reorderedWithoutPlan(*model, orders), options),
                       {overlap, result.keepsInputs}, stop);
    }
    result.model = edit.apply();
    result.model = result.keepsInputs ? withInputsOutOfReach(result.model, options) : result.model;
    if (!result.model) {
        return std::nullopt;
    }
    result.plan = planWithoutAdvice(result.model, options, stop);
    return result;
}

std::vector<Orders> ordersToTry(const Rewrite& start, bool overlap, const std::stop_token& stop) {
    const Schedule& schedule = start.plan->schedule;
    const bool takesOffsets = traitsOf(schedule.options).readsOfflinePlan;
    std::vector<Orders> candidates(takesOffsets ? 1 : 0);
    // The order is judged by the runtime's own plan in the end, so both guesses at what it shares get a try.
    for (const bool inPlace : takesOffsets ? std::vector{false} : std::vector{false, true}) {
        const OrderRules rules{.inPlace = inPlace,
                               .overlap = overlap,
                               .keepInput = schedule.options.runtime.keepInput || start.keepsInputs};
        if (Orders orders = lowerPeakOrders(schedule, rules, stop);
            !orders.empty() && std::ranges::count(candidates, orders) == 0) {
            candidates.push_back(std::move(orders));
        }
    }
    return candidates;
}

}  // namespace

bool dependsOnItsOffsets(const Model& model) {
    return model.metadata.contains(offlinePlanName) &&
           std::ranges::any_of(model.graphs, [](const Graph& graph) {
               return std::ranges::count(graph.operators, OpCode::CUSTOM, &Operator::code) > 0;
           });
}

std::tuple<std::int64_t, bool, Bytes> badnessOf(const Plan& plan) {
    // With no device named, the file may go to any.
    const bool endangersADevice = !plan.schedule.options.device.cpu && !overlapHazards(plan).empty();
    return {std::ranges::count(plan.findings, Level::Error, &Finding::level), endangersADevice,
            plan.requiredBytes};
}

Rewrite placed(const Rewrite& start, bool overlap, const std::stop_token& stop) {
    const Schedule& schedule = start.plan->schedule;
    Rewrite best = start;
    bool isAcceptable =
        !start.keepsInputs || withInputsOutOfReach(start.model, schedule.options) == start.model;
    const auto faults = traitsOf(schedule.options).hasKernelLibraries
                            ? std::optional(tflm::FaultBaseline(*schedule.model, schedule.options.device.sdk))
                            : std::nullopt;
    for (const Orders& orders :
         dependsOnItsOffsets(*start.model) ? std::vector<Orders>() : ordersToTry(start, overlap, stop)) {
        std::optional<Rewrite> candidate = inOrder(start, orders, overlap, stop);
        if (candidate && !hasMemoryFault(*candidate->plan) &&
            (!isAcceptable || badnessOf(*candidate->plan) < badnessOf(*best.plan)) &&
            !(faults && faults->isWorsenedBy(*candidate->plan->schedule.model))) {
            best = std::move(*candidate);
            isAcceptable = true;
        }
    }
    ruleOutUnless(isAcceptable, "{}: no safe offline plan that keeps the inputs can be written into it",
                  start.model->name);
    return best;
}

}  // namespace arenascope
