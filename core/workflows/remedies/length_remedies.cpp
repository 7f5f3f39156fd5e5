#include "core/ir/operators/attention_layout.h"
#include "core/planning/search/plan_model.h"
#include "core/workflows/language_model.h"
#include "core/workflows/remedies/remedy_list.h"

namespace arenascope {
namespace {

constexpr std::int32_t longestTried = 1 << 20;

/// The inputs that have an open dimension besides the batch, with `length` in each of those.
std::map<std::string, Shape> openShapesAt(const Graph& graph, std::int32_t length) {
    std::map<std::string, Shape> shapes;
    for (std::size_t position = 0; position < graph.inputs.size(); ++position) {
        const Tensor& input = graph.tensors[graph.inputs[position]];
        for (std::size_t axis = input.rank() > 1 ? 1 : 0; axis < input.signature.size(); ++axis) {
            if (input.signature[axis] == -1 && (input.rank() > 1 || graph.inputs.size() == 1)) {
                shapes.try_emplace(std::to_string(position), input.shape).first->second[axis] = length;
            }
        }
    }
    return shapes;
}

/// A length is past the limits of a plan long before it is past `longestTried`, so the search doubles first.
PlanPtr longestThatFits(std::int32_t step, const std::function<PlanPtr(std::int32_t)>& planWith) {
    std::int32_t limit = step;
    for (bool anyFitted = false; limit < longestTried; limit *= 2) {
        const PlanPtr plan = planWith(limit);
        if (plan ? !fitsBudget(*plan) : anyFitted) {
            break;
        }
        anyFitted = anyFitted || plan;
    }
    return lastMultipleThatFits(step, limit + 1, planWith);
}

}  // namespace

std::optional<LongestInput> proposeLongestInput(RemedyList& list) {
    const PlanOptions& given = list.options();
    if (list.models().size() > 1 || !given.budget.limitsRam()) {
        return std::nullopt;
    }
    const Graph& graph = list.model()->graphs[entryGraph(*list.model(), given.shapes.signature)];
    const bool isDecoder = decoderOf(graph).has_value();
    if (!isDecoder && openShapesAt(graph, 1).empty()) {
        return std::nullopt;
    }
    std::map<PlanPtr, std::int32_t> lengths;
    const auto planWith = [&](std::int32_t length) {
        PlanOptions options = given;
        if (isDecoder) {
            options.shapes.context = length;
        } else {
            options.shapes.inputs = openShapesAt(graph, length);
        }
        PlanPtr plan = list.plan(options);
        // A prompt must fit too.
        for (const DecoderPhase& phase : plan ? phasesOf(plan, list.stop()) : std::vector<DecoderPhase>()) {
            plan = fitsBudget(*plan) && !fitsBudget(*phase.plan) ? phase.plan : plan;
        }
        std::erase_if(lengths, [](const auto& tried) { return tried.first.use_count() == 1; });
        lengths[plan] = length;
        return plan;
    };
    const bool isFused = std::ranges::count(graph.operators, OpCode::ATTENTION, &Operator::code) > 0;
    const PlanPtr plan = longestThatFits(isFused ? attention::rowsAtOnce : 1, planWith);
    if (!plan) {
        return std::nullopt;
    }
    const std::int32_t length = lengths.at(plan);
    const std::string amount = fmt::format("{}{}", length == longestTried ? "at least " : "",
                                           isDecoder ? counted(length, "token") : groupedDigits(length));
    if (!list.given().fits()) {
        list.offer(
            {fmt::format("{} {}", isDecoder ? "Use a context of" : "Limit the open dimension to", amount),
             plan->schedule.model->needsExport ? "no longer input than that; export the model with it"
                                               : "no longer input than that",
             Sacrifice::Throughput},
            plan);
    }
    return LongestInput{length, plan,
                        fmt::format("The {} that fits is {}, in {}.",
                                    isDecoder ? "longest context" : "largest open dimension", amount,
                                    exactSize(plan->requiredBytes))};
}

}  // namespace arenascope
