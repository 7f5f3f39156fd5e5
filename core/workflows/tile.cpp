#include "core/workflows/tile.h"

#include <algorithm>
#include <set>

#include "core/base/numbers.h"
#include "core/ir/operator_rules.h"
#include "core/ir/ruled_out.h"
#include "core/planning/budget/demand.h"
#include "core/planning/budget/verdict.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/runtimes/option_rules.h"
#include "core/planning/runtimes/runtimes.h"
#include "core/planning/search/operator_order.h"
#include "core/planning/search/plan_model.h"
#include "core/rewrite/place/kept_inputs.h"
#include "core/rewrite/tile/graph_costs.h"
#include "core/rewrite/tile/loops/loop_search.h"

namespace arenascope {
namespace {

/// A tiled file may be larger than the original by a tenth and by this much.
constexpr Bytes flashForTiling{32 * 1024};

/// The search only estimates the file's size, so it aims this much lower.
constexpr Bytes flashMargin{3 * 1024};

/// A smaller gain does not pay for the new kernels and the time, unless it makes the model fit.
constexpr std::int64_t leastGainPercent = 2;

/// Each step of the search takes time for the whole graph, and for each pair of buffers that are alive
/// together.
constexpr std::int64_t mostTiledOperators = 4000;
constexpr std::int64_t mostBuffersAtOnce = 256;

ModelFigures figuresOf(const Model& file, const Plan& plan, std::int32_t rounds = 0) {
    ModelFigures figures{.arena = plan.requiredBytes, .flash = Bytes(file.file.bytes.size())};
    for (const Graph& graph : plan.schedule.model->graphs) {
        figures.operators += std::ssize(graph.operators);
        const std::int64_t runs = rounds > 0 && &graph == &plan.schedule.model->graphs.back() ? rounds : 1;
        for (const Operator& op : graph.operators) {
            const Operands operands = operandsOf(graph, op);
            if (const OperatorRule* rule = ruleFor(op.code);
                rule != nullptr && rule->multiplyAdds != nullptr) {
                figures.multiplyAdds += runs * rule->multiplyAdds(operands);
            }
            if (op.code == OpCode::SLICE || op.code == OpCode::PAD || op.code == OpCode::CONCATENATION ||
                op.code == OpCode::GATHER) {
                figures.copied += operands.output().size() * runs;
            } else if (op.code == OpCode::SPLIT_V) {
                figures.copied += operands.input().size();
            }
        }
    }
    return figures;
}

TilingPoint pointOf(const TilingFront& front, Optimization optimization, const TiledModel* tiled) {
    TilingPoint point{
        .figures = figuresOf(*optimization.model, *optimization.after, tiled != nullptr ? tiled->rounds : 0),
        .isTiled = tiled != nullptr,
        .isLoop = tiled != nullptr && tiled->rounds > 0};
    point.extraWork = static_cast<double>(point.figures.multiplyAdds - front.before.multiplyAdds) /
                      static_cast<double>(std::max<std::int64_t>(front.before.multiplyAdds, 1));
    std::ranges::set_difference(optimization.model->operatorTypes(), front.original->operatorTypes(),
                                std::back_inserter(point.addedOperators));
    point.optimization = std::move(optimization);
    if (point.isTiled) {
        // Strips add up their floats in another order.
        point.optimization.agreement = Agreement::FloatsToRounding;
    }
    return point;
}

/// What --scratch gives an operator by its index goes to each of its copies. A type that is gone gets none.
PlanOptions optionsForTiled(PlanOptions options, const TiledModel& tiled) {
    const std::map<std::string, Bytes> given = std::exchange(options.runtime.scratch, {});
    const std::set<std::string> types = tiled.model->operatorTypes();
    for (const auto& [key, size] : given) {
        if (key.find_first_not_of("0123456789") != std::string::npos &&
            (key != "PAD" || types.contains(key))) {
            options.runtime.scratch[key] = size;
        }
    }
    for (const OperatorIndex op : tiled.sources.indexes()) {
        if (const auto size = given.find(std::to_string(tiled.sources[op].value)); size != given.end()) {
            options.runtime.scratch[std::to_string(op.value)] = size->second;
        }
    }
    return options;
}

Bytes mostAddedFlash(const TilingFront& front) {
    return front.before.flash / 10 + flashForTiling;
}

std::int64_t mostBuffersAlive(const Schedule& schedule) {
    std::int64_t most = 0;
    for (const Arena& arena : schedule.arenas) {
        for (std::int64_t alive = 0; const Event<BufferId>& event : arena.events) {
            alive += event.kind == Event<BufferId>::Claim ? 1 : -1;
            most = std::max(most, alive);
        }
    }
    return most;
}

/// The plan has the RAM that it needs, so a smaller arena would not help it to fit.
bool hasEnoughRam(const Plan& plan) {
    return plan.schedule.options.budget.limitsRam() && plan.verdict &&
           (fitsBudget(plan) || (plan.verdict->lacksFlash() && !plan.verdict->lacksRam()));
}

std::string refusalToTile(const Optimization& plain) {
    if (std::ssize(plain.model->graphs[mainGraph].operators) > mostTiledOperators ||
        mostBuffersAlive(plain.before->schedule) > mostBuffersAtOnce) {
        return fmt::format("It is past the limit of {}, or of {} alive at once.",
                           counted(mostTiledOperators, "operator"), counted(mostBuffersAtOnce, "buffer"));
    }
    if (plain.boundToItsOffsets) {
        return "A custom operator may have the addresses of its offline plan built in.";
    }
    if (plain.after->hasErrors()) {
        return "The model has an error that tiling cannot fix.";
    }
    if (hasEnoughRam(*plain.after)) {
        return "The budget has enough RAM without it.";
    }
    return {};
}

std::vector<TiledModel> tiledModels(const TilingFront& front, const TileOptions& tile,
                                    const TilingProgress& progress, const std::stop_token& stop) {
    const Optimization& plain = front.points.front().optimization;
    auto unplanned = std::make_shared<Model>(*front.original);
    unplanned->metadata.erase(offlinePlanName);
    const PlanPtr start = planWithoutAdvice(unplanned, plain.before->schedule.options, stop);
    TilingRules rules{.mostExtraWork = tile.mostExtraWork,
                      .mostAddedFlash = mostAddedFlash(front) - flashMargin,
                      .overlap = front.options.runtime.overlap,
                      .keepInput = plain.keepsInputs,
                      .effort = tile.effort};
    if (const BudgetOptions budget = judgedBudget(front.options); budget.flash) {
        // If the original is too large already, the arena is still worth knowing.
        const Bytes room = *budget.flash - budget.flashReserve - front.before.flash;
        rules.mostAddedFlash =
            room > 0_B ? std::min(rules.mostAddedFlash, room - flashMargin) : rules.mostAddedFlash;
    }
    if (const auto& verdict = plain.after->verdict; verdict && front.options.budget.limitsRam()) {
        rules.targetArena = verdict->available;
    }
    if (plain.movedOperators > 0) {
        rules.order = lowerPeakOrders(
            start->schedule, {.overlap = rules.overlap, .keepInput = rules.keepInput}, stop)[mainGraph];
    }
    std::vector<TiledModel> models = searchTilings(start->schedule, rules, progress, stop);
    // Of two with the same multiply-adds, the one that copies less comes first.
    std::ranges::stable_sort(models, {}, &TiledModel::copyingWork);
    // Most SDKs lack DYNAMIC_UPDATE_SLICE. A loop for a named one that does is dropped with its faults.
    if (tile.triesLoops && front.options.device.sdk) {
        std::ranges::move(searchLoops(start->schedule, rules, stop), std::back_inserter(models));
    }
    return models;
}

}  // namespace

TilingFront searchTilingFront(const ModelPtr& model, const PlanOptions& options, const TileOptions& tile,
                              const TilingProgress& progress, const std::stop_token& stop) {
    const Runtime runtime = runtimeFor(*model, options);
    ruleOutUnless(traitsOf(runtime).readsOfflinePlan,
                  "a model cannot tell {} where its tensors go, so --tile needs --runtime tflm",
                  nameOf(runtime));
    ruleOutUnless(!options.runtime.persistent,
                  "tiling changes the tail of the arena, so --persistent cannot go with --tile");
    const Optimization plain = searchOptimization(model, options, stop);
    TilingFront front{model, options, figuresOf(*model, *plain.before)};
    front.points.push_back(pointOf(front, plain, nullptr));
    front.refusal = refusalToTile(plain);
    if (!front.refusal.empty()) {
        return front;
    }
    std::vector<TilingPoint> found;
    for (const TiledModel& tiled : tiledModels(front, tile, progress, stop)) {
        const PlanOptions loading = optionsForTiled(plain.before->schedule.options, tiled);
        const ModelPtr kept = plain.keepsInputs ? withInputsOutOfReach(tiled.model, loading) : tiled.model;
        if (!kept) {
            continue;
        }
        auto named = std::make_shared<Model>(*kept);
        named->name = nameOfRewrite(model->name);
        const PlanPtr plan = planWithoutAdvice(named, loading);
        if (!plan->hasErrors() &&
            Bytes(named->file.bytes.size()) <= front.before.flash + mostAddedFlash(front)) {
            found.push_back(pointOf(front,
                                    {.before = plain.before,
                                     .after = plan,
                                     .model = named,
                                     .addsOfflinePlan = true,
                                     .keepsInputs = plain.keepsInputs},
                                    &tiled));
        }
    }
    std::ranges::stable_sort(found, {}, [](const TilingPoint& point) { return point.figures.multiplyAdds; });
    const auto ramOf = [&](const TilingPoint& point) {
        return point.figures.arena + (tiling::fileLiesInRam(options.budget) ? point.figures.flash : 0_B);
    };
    for (TilingPoint& point : found) {
        // A loop needs several more kernels than strips do, so it must clearly beat them too.
        const Bytes toBeat = ramOf(point.isLoop ? front.points.back() : front.points.front());
        const bool isWorthIt = ramOf(point) <= toBeat * (100 - leastGainPercent) / 100 ||
                               hasEnoughRam(*point.optimization.after);
        if (isWorthIt && ramOf(point) < ramOf(front.points.back())) {
            front.points.push_back(std::move(point));
        }
    }
    const auto fits = [](const TilingPoint& point) { return hasEnoughRam(*point.optimization.after); };
    front.chosen = std::find_if(front.points.begin(), front.points.end() - 1, fits) - front.points.begin();
    return front;
}

Optimization verifiedTiling(const TilingFront& front, std::size_t point) {
    return verifiedOptimization(front.original, front.options, front.points.at(point).optimization);
}

double parseExtraWork(std::string_view text) {
    std::string_view number = trimmed(text);
    number.remove_suffix(number.ends_with('%') ? 1 : 0);
    const auto percent = parseNumber<double>(trimmed(number));
    constexpr double mostPercent = 1000;
    require(percent >= 0 && percent <= mostPercent, "'{}' is not a percentage from 0 to {}", text,
            mostPercent);
    return percent / 100;
}

}  // namespace arenascope
