#include "core/planning/runtimes/refusals.h"

#include "core/ir/training_graph.h"

namespace arenascope {
namespace {

/// Refusals by their kind, in the order of their first appearance.
class RefusalTally {
public:
    void add(const std::string& kind, const std::function<std::string()>& sentence) {
        const auto [entry, added] = positions_.try_emplace(kind, kinds_.size());
        if (added) {
            kinds_.push_back({sentence()});
        } else {
            ++kinds_[entry->second].others;
        }
    }

    [[nodiscard]] std::vector<std::string> sentences() const {
        std::vector<std::string> all;
        all.reserve(kinds_.size());
        for (const auto& [sentence, others] : kinds_) {
            all.push_back(others > 0 ? fmt::format("{} (and {} more like it)", sentence, others) : sentence);
        }
        return all;
    }

    void report(Schedule& schedule, const Sentence& advice = {}) const {
        for (const std::string& cause : sentences()) {
            refuse(schedule, sentence("{}{}", cause, advice));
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

void tallyOperator(RefusalTally& tally, const Model& model, GraphIndex graph, OperatorIndex op,
                   const std::string& refusal) {
    tally.add(model.graphs[graph].operators[op].typeName() + refusal,
              [&] { return fmt::format("{} {}", operatorLabel(model, graph, op), refusal); });
}

}  // namespace

Finding refusalBy(Runtime runtime, const Sentence& cause) {
    return {Level::Error, FindingKind::Refused,
            sentence("The real {} would refuse this model: {}.", nameOf(runtime), cause)};
}

void refuse(Schedule& schedule, const Sentence& cause) {
    schedule.findings.push_back(refusalBy(*schedule.options.runtime.name, cause));
}

std::vector<std::string> refusalsOfOperators(
    const Model& model, const std::function<Refusal(GraphIndex, OperatorIndex)>& refusalOf) {
    RefusalTally tally;
    for (const GraphIndex graph : model.graphs.indexes()) {
        for (const OperatorIndex op : model.graphs[graph].operators.indexes()) {
            if (const Refusal refusal = refusalOf(graph, op)) {
                tallyOperator(tally, model, graph, op, *refusal);
            }
        }
    }
    return tally.sentences();
}

void refuseOperators(Schedule& schedule, const std::function<Refusal(const Operands&)>& refusalOf) {
    const auto& graphs = schedule.model->graphs;
    for (const std::string& sentence :
         refusalsOfOperators(*schedule.model, [&](GraphIndex graph, OperatorIndex op) {
             return refusalOf(operandsOf(graphs[graph], graphs[graph].operators[op]));
         })) {
        refuse(schedule, sentence);
    }
}

void refuseTensors(Schedule& schedule, const std::function<Refusal(const Tensor&)>& refusalOf) {
    refuseTensorsAt(schedule, [&](GraphIndex graph, TensorIndex tensor) {
        return refusalOf(schedule.model->graphs[graph].tensors[tensor]);
    });
}

void refuseTensorsAt(Schedule& schedule, const std::function<Refusal(GraphIndex, TensorIndex)>& refusalOf) {
    const Model& model = *schedule.model;
    RefusalTally tally;
    for (const GraphIndex graph : model.graphs.indexes()) {
        for (const TensorIndex tensor : model.graphs[graph].tensors.indexes()) {
            if (const Refusal refusal = refusalOf(graph, tensor)) {
                tally.add(*refusal, [&] {
                    return fmt::format("tensor {}{} {}", tensor,
                                       graph == mainGraph ? "" : fmt::format(" of subgraph {}", graph),
                                       *refusal);
                });
            }
        }
    }
    tally.report(schedule);
}

void refuseBackward(Schedule& schedule, const std::vector<OperatorIndex>& operators,
                    const std::function<Refusal(const Operands&)>& refusalOf) {
    RefusalTally tally;
    OperatorIndex latest;
    const Graph& graph = schedule.model->graphs[schedule.entry];
    for (const OperatorIndex op : operators) {
        if (const Refusal refusal = refusalOf(operandsOf(graph, graph.operators[op]))) {
            tallyOperator(tally, *schedule.model, schedule.entry, op, *refusal);
            latest = std::max(latest, op);
        }
    }
    if (latest.valid()) {
        tally.report(schedule, sentence(". The last one in the way is operator {}: {}", latest,
                                        adviceToSkip(graph, latest)));
    }
}

bool inputHasType(const Operands& operands, std::size_t slot, ElementType type) {
    return operands.hasInput(slot) && operands.input(slot).type == type;
}

bool isHybrid(const Operands& operands) {
    return isWeighted(operands.op->code) && inputHasType(operands, 0, ElementType::Float32) &&
           operands.hasInput(1) && bitsOf(operands.input(1).type) <= 8;
}

bool isComputedReshape(const Operands& operands) {
    return operands.op->code == OpCode::RESHAPE && operands.hasInput(1) && !operands.input(1).isConstant();
}

}  // namespace arenascope
