#include "core/planning/search/order_problem.h"

#include <algorithm>

#include "core/ir/operator_rules.h"
#include "core/ir/side_effects.h"
#include "core/planning/checking/kernel_overlaps.h"

namespace arenascope {
namespace {

/// As in TFLite Micro. The real plan judges the order in the end, so other runtimes need no figure of their
/// own.
constexpr Bytes blockAlignment{16};

/// Where the firmware gives memory for decompression, every decoding writes its weights to the start of it.
bool decodesWeights(const Operator& op) {
    return op.customName == "TFLM_DECODE";
}

class OrderProblemMaker {
public:
    OrderProblemMaker(const Graph& graph, const OrderRules& rules)
        : graph_(graph), rules_(rules), flow_(graph), blockOf_(graph.tensors.size()) {}

    OrderProblem make() {
        for (const TensorIndex input : graph_.inputs) {
            problem_.liveAtStart += addBlock(input);
            if (rules_.keepInput) {
                hold(input);
            }
        }
        for (const OperatorIndex op : graph_.operators.indexes()) {
            problem_.tasks.push_back(taskOf(op));
        }
        tieDecodingsToReaders();
        for (const TensorIndex output : graph_.outputs) {
            hold(output);
        }
        return std::move(problem_);
    }

private:
    /// Returns the size of the new block, or 0 if the tensor has one already or needs none.
    Bytes addBlock(TensorIndex index) {
        const Tensor& tensor = graph_.tensors[index];
        if (blockOf_[index].valid() || tensor.isConstant() || tensor.variable || tensor.dynamic) {
            return 0_B;
        }
        blockOf_[index] = problem_.blocks.add({.size = alignUp(tensor.size(), blockAlignment)});
        return problem_.blocks.back().size;
    }

    void hold(TensorIndex tensor) {
        if (blockOf_[tensor].valid()) {
            problem_.blocks[blockOf_[tensor]].held = true;
        }
    }

    [[nodiscard]] BlockIndex blockAt(const std::vector<TensorIndex>& tensors, std::size_t slot) const {
        return slot < tensors.size() && tensors[slot].valid() ? blockOf_[tensors[slot]] : BlockIndex{};
    }

    OrderProblem::Task taskOf(OperatorIndex index) {
        const Operator& op = graph_.operators[index];
        const OperatorRule* rule = ruleFor(op.code);
        const Sharing sharing = rule != nullptr ? rule->sharing : Sharing::Never;
        OrderProblem::Task task{.scratch = rules_.scratch.has(index) ? rules_.scratch[index] : 0_B};
        if (rules_.inPlace && sharing == Sharing::View && op.outputs.size() == 1 && op.outputs[0].valid()) {
            blockOf_[op.outputs[0]] = blockAt(op.inputs, 0);
        }
        for (const TensorIndex output : op.outputs) {
            task.made += output.valid() ? addBlock(output) : 0_B;
        }
        for (const auto* tensors : {&op.inputs, &op.outputs}) {
            for (std::size_t slot = 0; slot < tensors->size(); ++slot) {
                task.touches.push_back(blockAt(*tensors, slot));
            }
        }
        std::erase(task.touches, BlockIndex{});
        std::ranges::sort(task.touches);
        task.touches.erase(std::ranges::unique(task.touches).begin(), task.touches.end());

        if (sharing != Sharing::Never &&
            (rules_.overlap || (rules_.inPlace && sharing == Sharing::Elementwise))) {
            task.savings = savingsOf(op, task.made);
        }
        task.after = predecessorsOf(index);
        return task;
    }

    [[nodiscard]] std::vector<OrderProblem::Saving> savingsOf(const Operator& op, Bytes made) const {
        std::vector<OrderProblem::Saving> savings;
        const Operands operands = operandsOf(graph_, op);
        const auto distanceOf = rules_.overlap ? overlapRulesOf(rules_.device).distance : safeDistance;
        for (std::size_t slot = 0; slot < op.inputs.size() && made > 0_B; ++slot) {
            const BlockIndex block = blockAt(op.inputs, slot);
            if (!block.valid() || (!rules_.overlap && problem_.blocks[block].size != made)) {
                continue;
            }
            if (const auto distance = distanceOf(operands, slot)) {
                savings.push_back({block, std::min(problem_.blocks[block].size, made - *distance)});
            }
        }
        return savings;
    }

    std::vector<OperatorIndex> predecessorsOf(OperatorIndex index) {
        const Operator& op = graph_.operators[index];
        std::vector<OperatorIndex> predecessors;
        for (const TensorIndex input : op.inputs) {
            if (input.valid() && flow_.producer[input].valid() && flow_.producer[input] < index) {
                predecessors.push_back(flow_.producer[input]);
            }
        }
        const bool readsDecoded = std::ranges::any_of(
            predecessors, [&](OperatorIndex earlier) { return decodesWeights(graph_.operators[earlier]); });
        const bool followsDecoding = index > OperatorIndex(0) && decodesWeights(graph_.operators[index - 1]);
        if (hasSideEffects(graph_, op) || decodesWeights(op) || readsDecoded || followsDecoding) {
            if (lastWithSideEffects_.valid()) {
                predecessors.push_back(lastWithSideEffects_);
            }
            lastWithSideEffects_ = index;
        }
        return predecessors;
    }

    /// A decoding also waits for all that its reader waits for, so that the search sees where it will end up.
    void tieDecodingsToReaders() {
        for (OperatorIndex next = problem_.tasks.nextIndex() - 1; next > OperatorIndex(0); next = next - 1) {
            const OperatorIndex op = next - 1;
            if (decodesWeights(graph_.operators[op])) {
                OrderProblem::Task& task = problem_.tasks[op];
                const std::vector<OperatorIndex>& awaited = problem_.tasks[next].after;
                task.staysWithNext = true;
                std::ranges::copy_if(awaited, std::back_inserter(task.after),
                                     [&](OperatorIndex earlier) { return earlier < op; });
            }
        }
    }

    const Graph& graph_;
    const OrderRules& rules_;
    Dataflow flow_;
    IndexedVector<TensorIndex, BlockIndex> blockOf_;
    OperatorIndex lastWithSideEffects_;
    OrderProblem problem_;
};

}  // namespace

OrderProblem orderProblemOf(const Graph& graph, const OrderRules& rules) {
    return OrderProblemMaker(graph, rules).make();
}

OrderProfile::OrderProfile(const OrderProblem& problem, const OperatorOrder& order)
    : before(order.size()), during(order.size()), lastTouch(problem.blocks.size()) {
    for (std::size_t position = 0; position < order.size(); ++position) {
        for (const BlockIndex block : problem.tasks[order[position]].touches) {
            lastTouch[block] = position;
        }
    }
    Bytes live = problem.liveAtStart;
    for (std::size_t position = 0; position < order.size(); ++position) {
        const TaskEffect effect = effectOf(problem, order[position],
                                           [&](BlockIndex block) { return lastTouch[block] == position; });
        before[position] = live;
        during[position] = live + effect.during;
        live += effect.after;
    }
}

Bytes OrderProfile::peak(std::size_t first, std::size_t past) const {
    return first == past ? 0_B : std::ranges::max(std::span(during).subspan(first, past - first));
}

}  // namespace arenascope
