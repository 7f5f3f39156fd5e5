#include "core/planning/runtimes/refusals.h"

#include "core/ir/training_graph.h"

namespace arenascope {
namespace {

/// Objections by their kind, in the order of their first appearance.
class ObjectionTally {
public:
    void add(const std::string& kind, const std::function<std::string()>& sentence) {
        const auto [entry, added] = positions_.try_emplace(kind, kinds_.size());
        if (added) {
            kinds_.push_back({sentence()});
        } else {
            ++kinds_[entry->second].others;
        }
    }

    void report(Schedule& schedule, std::string_view advice = {}) const {
        for (const auto& [sentence, others] : kinds_) {
            refuse(schedule,
                   fmt::format("{}{}{}", sentence,
                               others > 0 ? fmt::format(" (and {} more like it)", others) : "", advice));
        }
    }

private:
    struct Kind {
        std::string sentence;
        std::int64_t others = 0;
    };
    std::map<std::string, std::size_t> positions_;
    std::vector<Kind> kinds_;
};

/// Whether there was an objection.
bool tallyOperator(ObjectionTally& tally, const Model& model, GraphIndex graph, OperatorIndex index,
                   const std::function<Objection(const Operands&)>& objectionTo) {
    const Operator& op = model.graphs[graph].operators[index];
    const Objection objection = objectionTo(operandsOf(model.graphs[graph], op));
    if (objection) {
        tally.add(op.typeName() + *objection,
                  [&] { return fmt::format("{} {}", operatorLabel(model, graph, index), *objection); });
    }
    return objection.has_value();
}

}  // namespace

void refuse(Schedule& schedule, std::string_view cause) {
    schedule.findings.push_back(
        {Level::Error, "refused",
         fmt::format("The real {} would refuse this model: {}.", nameOf(*schedule.options.runtime), cause)});
}

void refuseOperators(Schedule& schedule, const std::function<Objection(const Operands&)>& objectionTo) {
    const Model& model = *schedule.model;
    ObjectionTally tally;
    for (const GraphIndex graph : model.graphs.indexes()) {
        for (const OperatorIndex op : model.graphs[graph].operators.indexes()) {
            tallyOperator(tally, model, graph, op, objectionTo);
        }
    }
    tally.report(schedule);
}

void refuseTensors(Schedule& schedule, const std::function<Objection(const Tensor&)>& objectionTo) {
    const Model& model = *schedule.model;
    ObjectionTally tally;
    for (const GraphIndex graph : model.graphs.indexes()) {
        for (const TensorIndex tensor : model.graphs[graph].tensors.indexes()) {
            if (const Objection objection = objectionTo(model.graphs[graph].tensors[tensor])) {
                tally.add(*objection, [&] {
                    return fmt::format("tensor {}{} {}", tensor,
                                       graph == mainGraph ? "" : fmt::format(" of subgraph {}", graph),
                                       *objection);
                });
            }
        }
    }
    tally.report(schedule);
}

void refuseBackward(Schedule& schedule, const std::vector<OperatorIndex>& operators,
                    const std::function<Objection(const Operands&)>& objectionTo) {
    ObjectionTally tally;
    OperatorIndex latest;
    for (const OperatorIndex op : operators) {
        if (tallyOperator(tally, *schedule.model, schedule.entry, op, objectionTo)) {
            latest = std::max(latest, op);
        }
    }
    if (latest.valid()) {
        tally.report(schedule, fmt::format(". The last obstacle is operator {}: {}", latest,
                                           adviceToSkip(schedule.model->graphs[schedule.entry], latest)));
    }
}

void reportOverflow(Schedule& schedule, Bytes limit) {
    const bool reuses = schedule.options.planner != Planner::Bump;
    for (const Arena& arena : schedule.arenas) {
        Bytes live;
        Bytes peak;
        for (const auto& [kind, buffer] : arena.events) {
            if (kind == Event<BufferId>::Claim) {
                live += schedule.buffers[buffer].size;
            } else if (reuses) {
                live -= schedule.buffers[buffer].size;
            }
            peak = std::max(peak, live);
        }
        if (peak > limit) {
            schedule.findings.push_back(
                {Level::Error, "overflow",
                 fmt::format(
                     "The arena '{}' needs at least {}, but the 32-bit sizes of the real {} end at {}.",
                     arena.name, exactSize(peak), nameOf(*schedule.options.runtime),
                     groupedDigits(limit.value))});
        }
    }
}

bool isHybrid(const Operands& operands) {
    return isWeighted(operands.op->code) && operands.hasInput(0) && operands.hasInput(1) &&
           operands.input(0).type == ElementType::Float32 && bitsOf(operands.input(1).type) <= 8;
}

bool isComputedReshape(const Operands& operands) {
    return operands.op->code == OpCode::RESHAPE && operands.hasInput(1) && !operands.input(1).isConstant();
}

std::string keysText(const Schedule& schedule, const std::vector<BufferId>& buffers) {
    constexpr std::size_t mostShown = 4;
    std::string text;
    for (std::size_t index = 0; index < std::min(buffers.size(), mostShown); ++index) {
        const char* separator = index + 1 == buffers.size() ? " and " : ", ";
        text += (index == 0 ? "" : separator) + schedule.buffers[buffers[index]].key;
    }
    return buffers.size() > mostShown ? fmt::format("{} and {} more", text, buffers.size() - mostShown)
                                      : text;
}

Bytes sizeOfAll(const Schedule& schedule, const std::vector<BufferId>& buffers) {
    Bytes total;
    for (const BufferId buffer : buffers) {
        total += schedule.buffers[buffer].size;
    }
    return total;
}

}  // namespace arenascope
