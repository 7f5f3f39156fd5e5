#include "core/planning/runtimes/onert/log_comparison.h"

#include <algorithm>
#include <set>

#include "core/base/text.h"

namespace arenascope::onert {
namespace {

class PlanningComparer {
public:
    PlanningComparer(const Plan& plan, const PlanningLog& log)
        : plan_(plan), schedule_(plan.schedule), model_(*schedule_.model), log_(log), names_(schedule_) {
        for (const StepIndex index : schedule_.steps.indexes()) {
            const Step& step = schedule_.steps[index];
            const bool isBackward = step.phase == Phase::Backward;
            if (step.op.valid() && (isBackward || step.phase == Phase::Forward) &&
                steps_.try_emplace({step.graph, step.op, isBackward}, index).second && isBackward) {
                backwardOrder_.push_back(step.op);
            }
        }
        for (const ArenaIndex arena : schedule_.arenas.indexes()) {
            arenas_[schedule_.arenas[arena].name] = arena;
        }
    }

    LogComparison compare() && {
        if (log_.mode && log_.mode != schedule_.options.training.mode) {
            return {.differences = {fmt::format("The log is of {}, and the plan is of {}", nameOf(*log_.mode),
                                                nameOf(schedule_.options.training.mode))}};
        }
        compareOrders(log_.sorted, "log");
        if (schedule_.options.runtime.executor == Executor::Linear) {
            compareOrders(log_.traced, "trace");
        }
        const bool runsInSameOrder = differences_.empty();
        compareArenas();
        compareKernelBlocks();
        noteWhatWasCompared();
        if (runsInSameOrder && hasSameBuffers_ && !differences_.empty()) {
            judgeLoggedOffsets();
        }
        return std::move(*this).finish();
    }

private:
    using Order = PlanningLog::Order;

    bool hasGraph(GraphIndex graph, std::int64_t line) {
        if (!model_.graphs.has(graph) && !std::exchange(lacksGraph_, true)) {
            differences_.push_back(
                {fmt::format("The log has a subgraph {}, which the model does not have", graph), {line}});
        }
        return model_.graphs.has(graph);
    }

    void compareOrders(const std::vector<Order>& orders, std::string_view source) {
        std::set<std::pair<GraphIndex, bool>> parted;
        for (const Order& order : orders) {
            if (!hasGraph(order.graph, order.line) || parted.contains({order.graph, order.isBackward})) {
                continue;
            }
            operatorCount_ += std::ssize(order.calls);
            if (auto difference = differenceIn(order, source)) {
                parted.emplace(order.graph, order.isBackward);
                differences_.push_back(std::move(*difference));
            }
        }
    }

    [[nodiscard]] std::optional<LogDifference> differenceIn(const Order& order,
                                                            std::string_view source) const {
        const std::vector<OperatorIndex>& planned =
            order.isBackward ? backwardOrder_ : names_.orderOf(order.graph);
        const auto& operators = model_.graphs[order.graph].operators;
        const auto [call, op] = std::ranges::mismatch(
            order.calls, planned, [&](const PlanningLog::Call& logged, OperatorIndex index) {
                return logged.op == index && operators.has(index) &&
                       (logged.type.empty() || operators[index].code == OpCode::CUSTOM ||
                        logged.type == operators[index].typeName());
            });
        const bool isLogged = call != order.calls.end();
        const bool isPlanned = op != planned.end() && operators.has(*op);
        if (!isLogged && !(isPlanned && order.isWhole)) {
            return std::nullopt;
        }
        const std::int64_t lastLine = order.calls.empty() ? order.line : order.calls.back().line;
        LogDifference difference{.place = {isLogged ? call->line : lastLine}};
        difference.sentence = fmt::format(
            "In the {}order{}, the {} has {} where the plan has {}", order.isBackward ? "backward " : "",
            order.graph == mainGraph ? "" : fmt::format(" of subgraph {}", order.graph), source,
            isLogged ? loggedLabel(*call) : "no more operators",
            isPlanned ? loggedLabel({*op, printable(operators[*op].typeName())}) : "no more operators");
        if (const auto step = isPlanned ? steps_.find({order.graph, *op, order.isBackward}) : steps_.end();
            step != steps_.end()) {
            difference.place.step = step->second;
            difference.place.buffer = schedule_.steps[step->second].bufferAt(
                order.isBackward ? Port::OutputGradient : Port::Output);
        }
        return difference;
    }

    static std::string loggedLabel(const PlanningLog::Call& call) {
        return call.type.empty() ? fmt::format("operator {}", call.op)
                                 : fmt::format("operator {} ({})", call.op, call.type);
    }

    [[nodiscard]] ArenaIndex arenaNamed(const std::string& name) const {
        const auto found = arenas_.find(name);
        return found == arenas_.end() ? ArenaIndex() : found->second;
    }

    /// Inference names no arena. A graph has `builtin`'s and then `cpu`'s, and a claim tells whose it is.
    /// Empty if the graph has had both.
    [[nodiscard]] std::string nameInPlan(const PlanningLog::Arena& logged) const {
        const std::string suffix = logged.graph == schedule_.entry ? "" : fmt::format("@{}", logged.graph);
        std::string builtin = "builtin" + suffix;
        const std::string kernels = "activations" + suffix;
        if (compared_.contains(builtin) || compared_.contains(kernels)) {
            return !compared_.contains(builtin) ? builtin : !compared_.contains(kernels) ? kernels : "";
        }
        if (logged.claims.empty()) {
            return builtin;
        }
        const std::string first = names_.of(logged.graph, logged.claims.front().operand);
        const ArenaIndex arena = arenaNamed(builtin);
        const auto isFirst = [&](const Event<BufferId>& event) { return names_.of(event.id) == first; };
        return arena.valid() && std::ranges::any_of(schedule_.arenas[arena].events, isFirst) ? builtin
                                                                                             : kernels;
    }

    void compareArenas() {
        bool hasFurtherArena = false;
        for (const PlanningLog::Arena& logged : log_.arenas) {
            const std::int64_t line = !logged.claims.empty() ? logged.claims.front().size.line
                                      : logged.capacity      ? logged.capacity->line
                                                             : 0;
            if (!hasGraph(logged.graph, line)) {
                continue;
            }
            if (const std::string name = logged.name.empty() ? nameInPlan(logged) : logged.name;
                !name.empty()) {
                add(logged, name);
            } else if ((!logged.claims.empty() || (logged.capacity && logged.capacity->bytes > 0_B)) &&
                       !std::exchange(hasFurtherArena, true)) {
                hasSameBuffers_ = false;
                differences_.push_back(
                    {"The log has a further arena, as another backend than cpu would make", {line}});
            }
        }
    }

    void add(const PlanningLog::Arena& logged, const std::string& name) {
        ArenaComparison found = compareArena(plan_, names_, logged, arenaNamed(name), name);
        compared_[name] = logged.capacity.has_value();
        claimCount_ += std::ssize(logged.claims);
        hasSameBuffers_ = hasSameBuffers_ && found.hasSameBuffers;
        offsets_.merge(found.offsets);
        std::ranges::move(found.differences, std::back_inserter(differences_));
    }

    /// A depthwise kernel's blocks depend on the processor, and `--scratch` adds what the log cannot show.
    void compareKernelBlocks() {
        const auto part = std::ranges::find(plan_.outside, "kernel-scratch", &OutsidePart::name);
        const bool hasPart = part != plan_.outside.end();
        if (!log_.kernelBlocks || (hasPart && !part->exact) || !schedule_.options.runtime.scratch.empty()) {
            return;
        }
        if (const Bytes planned = hasPart ? part->bytes : 0_B; log_.kernelBlocks->bytes != planned) {
            differences_.push_back(
                {fmt::format("The kernels' own blocks have {} in the log, and {} in the plan",
                             counted(log_.kernelBlocks->bytes.value, "byte"), groupedDigits(planned.value)),
                 {log_.kernelBlocks->line}});
        }
    }

    void noteWhatWasCompared() {
        if (log_.empty()) {
            return;
        }
        const auto capacities =
            std::ranges::count_if(compared_, [](const auto& arena) { return arena.second; });
        notes_.push_back(
            fmt::format("Compared: {} in order, {} with the releases before them, {}, and the {} of {}",
                        counted(operatorCount_, "operator"), counted(claimCount_, "claim"),
                        counted(std::ssize(offsets_), "offset"), capacities == 1 ? "capacity" : "capacities",
                        counted(capacities, "arena")));
        std::vector<std::string> lacking;
        for (const Arena& arena : schedule_.arenas) {
            const auto found = compared_.find(arena.name);
            if (!arena.events.empty() && (found == compared_.end() || !found->second)) {
                lacking.push_back(arena.name);
            }
        }
        if (log_.arenas.empty() && log_.sorted.empty()) {
            notes_.emplace_back("A trace has no sizes or offsets. Run with ENABLE_LOG=1 to get those");
        } else if (!lacking.empty()) {
            hasSameBuffers_ = false;
            notes_.push_back(fmt::format("The log lacks all or the end of {}", fmt::join(lacking, ", ")));
        }
        if (log_.compilations > 1) {
            notes_.push_back(fmt::format("The log has {}, and only the last was compared",
                                         counted(log_.compilations, "compilation")));
        }
    }

    /// Whoever changed the planner expects other offsets, and wants to know whether they are sound.
    void judgeLoggedOffsets() {
        Offsets offsets{plan_.offsets};
        for (const auto& [buffer, offset] : offsets_) {
            offsets.ofBuffers[buffer] = offset;
        }
        if (offsets.ofBuffers == plan_.offsets) {
            return;
        }
        const PlanPtr logged = makePlan(schedule_, std::move(offsets));
        const auto collision = std::ranges::find(logged->findings, FindingKind::Collision, &Finding::kind);
        notes_.push_back(
            collision != logged->findings.end()
                ? "The log's offsets are unsafe: " + collision->message
                : fmt::format(
                      "With the log's offsets no two live buffers share bytes. The arenas come to {}, "
                      "against the plan's {} and a lower bound of {}",
                      counted(logged->totalBytes.value, "byte"), groupedDigits(plan_.totalBytes.value),
                      groupedDigits(plan_.lowerBound.value)));
    }

    /// A trace has no lines, and tells of what came after the planning.
    LogComparison finish() && {
        std::ranges::stable_sort(differences_, {}, [](const LogDifference& difference) {
            return std::pair(difference.place.line == 0, difference.place.line);
        });
        LogComparison result{.notes = std::move(notes_)};
        for (const auto& [sentence, place] : differences_) {
            result.differences.push_back(place.line > 0 ? fmt::format("Line {}: {}", place.line, sentence)
                                                        : sentence);
        }
        if (!differences_.empty()) {
            result.parting = differences_.front().place;
        }
        return result;
    }

    const Plan& plan_;
    const Schedule& schedule_;
    const Model& model_;
    const PlanningLog& log_;
    LogNames names_;
    std::map<std::tuple<GraphIndex, OperatorIndex, bool>, StepIndex> steps_;  ///< True for a backward step.
    std::vector<OperatorIndex> backwardOrder_;
    std::map<std::string, ArenaIndex> arenas_;

    std::vector<LogDifference> differences_;
    std::vector<std::string> notes_;
    std::map<std::string, bool> compared_;  ///< By an arena's name, whether the log has its capacity.
    std::map<BufferId, Bytes> offsets_;
    std::int64_t operatorCount_ = 0;
    std::int64_t claimCount_ = 0;
    bool hasSameBuffers_ = true;
    bool lacksGraph_ = false;
};

}  // namespace

LogComparison compareLog(std::span<const PlanPtr> plans, const DeviceLog& log) {
    return PlanningComparer(*plans.front(), log.planning).compare();
}

}  // namespace arenascope::onert
