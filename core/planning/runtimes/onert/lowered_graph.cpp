#include "core/planning/runtimes/onert/lowered_graph.h"

namespace arenascope::onert {
namespace {

std::vector<OperandIndex> asOperands(const std::vector<TensorIndex>& tensors) {
    std::vector<OperandIndex> operands(tensors.size());
    std::ranges::transform(tensors, operands.begin(),
                           [](TensorIndex tensor) { return OperandIndex(tensor.value); });
    return operands;
}

Backend backendOf(const Graph& graph, const Operator& op, Mode mode) {
    const auto holdsBlocks = [&](TensorIndex input) {
        return input.valid() && isGgml(graph.tensors[input].type);
    };
    if (mode == Mode::Inference && isOneOf(op.code, {OpCode::FULLY_CONNECTED, OpCode::GATHER}) &&
        std::ranges::any_of(op.inputs, holdsBlocks)) {
        return Backend::Ggml;
    }
    // Training refuses these operators; planning them with the others shows what the model would need.
    const bool builtin = op.code == OpCode::CUSTOM || !op.children().empty();
    return builtin && mode == Mode::Inference ? Backend::Builtin : Backend::Kernels;
}

/// onert's topological sort: a depth-first walk from each operator of `table` to the readers of its outputs,
/// in reverse post-order.
template <typename ReadersOf>
std::vector<OperatorIndex> sortByReaders(const LoweredGraph& graph, const HashOrder<OperatorIndex>& table,
                                         const ReadersOf& readersOf) {
    struct Visit {
        OperatorIndex op;
        bool finishes = false;
    };
    std::vector<OperatorIndex> finished;
    IndexedVector<OperatorIndex, bool> seen(graph.operators.size());
    std::vector<Visit> pending;
    for (const OperatorIndex start : table) {
        pending.push_back({start});
        while (!pending.empty()) {
            const auto [op, finishes] = pending.back();
            pending.pop_back();
            if (finishes) {
                finished.push_back(op);
            }
            if (seen[op]) {
                continue;
            }
            seen[op] = true;
            pending.push_back({op, true});
            const std::ptrdiff_t firstReader = std::ssize(pending);
            for (const OperandIndex output : graph.operators[op].outputs) {
                if (!output.valid()) {
                    continue;
                }
                for (const OperatorIndex reader : readersOf(output)) {
                    pending.push_back({reader});
                }
            }
            std::reverse(pending.begin() + firstReader, pending.end());
        }
    }
    std::ranges::reverse(finished);
    return finished;
}

}  // namespace

LoweredGraph::LoweredGraph(const Graph& graph, Mode mode) {
    load(graph, mode);
    firstPermute_ = operators.nextIndex();
    if (mode == Mode::Inference) {
        separateOddOutputs();
    }
    copyTables();
    if (mode == Mode::Training) {
        addLoss();
        firstPermute_ = operators.nextIndex();
        copyTables();
    }
    copySharedConstants();
    assignOwners();
    insertPermutes();
    if (mode == Mode::Inference) {
        removePermutes();
    }
}

OperandIndex LoweredGraph::addOperand(LoweredOperand operand) {
    operandTable_.add(operands.nextIndex());
    return operands.add(std::move(operand));
}

OperatorIndex LoweredGraph::addOperator(LoweredOperator op) {
    const OperatorIndex index = operators.nextIndex();
    for (const OperandIndex input : op.inputs) {
        if (input.valid()) {
            operands[input].readers.add(index);
        }
    }
    for (const OperandIndex output : op.outputs) {
        if (output.valid()) {
            operands[output].producer = index;
        }
    }
    operatorTable_.add(index);
    return operators.add(std::move(op));
}

void LoweredGraph::moveReader(OperatorIndex reader, OperandIndex from, OperandIndex to) {
    std::ranges::replace(operators[reader].inputs, from, to);
    operands[from].readers.remove(reader);
    operands[to].readers.add(reader);
}

void LoweredGraph::load(const Graph& graph, Mode mode) {
    for (const TensorIndex tensor : graph.tensors.indexes()) {
        addOperand({.tensor = tensor, .constant = graph.tensors[tensor].isConstant()});
    }
    for (const Operator& op : graph.operators) {
        addOperator({asOperands(op.inputs), asOperands(op.outputs), backendOf(graph, op, mode)});
    }
    inputs_ = asOperands(graph.inputs);
    outputs_ = asOperands(graph.outputs);
    std::set<OperandIndex> ends(inputs_.begin(), inputs_.end());
    ends.insert(outputs_.begin(), outputs_.end());
    for (const OperandIndex index : operands.indexes()) {
        if (operands[index].readers.size() == 0 && !operands[index].producer.valid() &&
            !ends.contains(index)) {
            operandTable_.remove(index);
        }
    }
}

void LoweredGraph::copyTables() {
    operandTable_ = operandTable_.copy();
    operatorTable_ = operatorTable_.copy();
}

void LoweredGraph::addLoss() {
    const OperandIndex target = addOperand({.tensor = TensorIndex(operands.size())});
    const OperandIndex loss = addOperand({.tensor = TensorIndex(operands.size())});
    inputs_.push_back(target);
    addOperator({{outputs_.front(), target}, {loss}});
}

/// An output that is constant, is an input, or is listed twice is copied by a Permute that stays.
void LoweredGraph::separateOddOutputs() {
    std::set<OperandIndex> taken(inputs_.begin(), inputs_.end());
    for (OperandIndex& output : outputs_) {
        if (operands[output].constant || !taken.insert(output).second) {
            const OperandIndex copy = addOperand({.tensor = operands[output].tensor});
            addOperator({{output}, {copy}, Backend::Builtin});
            output = copy;
        }
    }
}

void LoweredGraph::copySharedConstants() {
    for (const OperatorIndex op : operatorTable_) {
        for (const OperandIndex input : operators[op].inputs) {
            if (!input.valid() || !operands[input].constant) {
                continue;
            }
            for (const OperatorIndex reader : operands[input].readers.snapshot()) {
                if (reader != op) {
                    moveReader(
                        reader, input,
                        addOperand(
                            {.tensor = operands[input].tensor, .copiedFor = reader, .constant = true}));
                }
            }
        }
    }
}

void LoweredGraph::assignOwners() {
    for (LoweredOperand& operand : operands) {
        if (operand.producer.valid()) {
            operand.owner = operators[operand.producer].backend;
        } else if (operand.constant && operand.readers.size() > 0) {
            operand.owner = operators[*operand.readers.begin()].backend;
        }
    }
    for (const OperandIndex input : inputs_) {
        operands[input].owner = Backend::Builtin;
    }
}

/// Gives each backend its own copy of the other backends' operands that it reads.
void LoweredGraph::insertPermutes() {
    firstRemovablePermute_ = operators.nextIndex();
    const std::set<OperandIndex> outputs(outputs_.begin(), outputs_.end());
    for (const OperandIndex source : operandTable_.snapshot()) {
        for (const Backend other : {Backend::Builtin, Backend::Kernels, Backend::Ggml}) {
            if (!operands[source].constant && operands[source].owner.value_or(other) != other) {
                insertPermute(source, other, outputs.contains(source));
            }
        }
    }
}

void LoweredGraph::insertPermute(OperandIndex source, Backend other, bool isOutput) {
    const auto isForeign = [&](OperatorIndex reader) {
        return reader < firstRemovablePermute_ && operators[reader].backend == other;
    };
    const bool leavesGraph = other == Backend::Builtin && isOutput;
    if (!leavesGraph && std::ranges::none_of(operands[source].readers, isForeign)) {
        return;
    }
    const OperandIndex copy = addOperand({.tensor = operands[source].tensor, .owner = other});
    addOperator({{source}, {copy}, Backend::Builtin});
    for (const OperatorIndex reader : operands[source].readers.snapshot()) {
        if (isForeign(reader)) {
            moveReader(reader, source, copy);
        }
    }
    if (leavesGraph) {
        outputCopies_.insert(copy);
    }
}

/// All backends use the same memory, so each copy is merged with its source again.
void LoweredGraph::removePermutes() {
    const std::vector<OperatorIndex> table = operatorTable_.snapshot();
    IndexedVector<OperatorIndex, std::size_t> position(operators.size());
    for (std::size_t at = 0; at < table.size(); ++at) {
        position[table[at]] = at;
    }
    for (const OperatorIndex permute : table) {
        if (permute < firstRemovablePermute_) {
            continue;
        }
        OperandIndex kept = operators[permute].inputs.front();
        OperandIndex removed = operators[permute].outputs.front();
        operands[kept].readers.remove(permute);
        operatorTable_.remove(permute);
        if (outputCopies_.contains(removed)) {
            std::swap(kept, removed);
            operands[kept].owner = operands[removed].owner;
            operands[kept].producer = operands[removed].producer;
            std::ranges::replace(operators[operands[kept].producer].outputs, removed, kept);
        }
        std::vector<OperatorIndex> readers = operands[removed].readers.snapshot();
        std::ranges::sort(readers, {}, [&](OperatorIndex reader) { return position[reader]; });
        for (const OperatorIndex reader : readers) {
            moveReader(reader, removed, kept);
        }
        operandTable_.remove(removed);
    }
}

std::vector<OperatorIndex> LoweredGraph::executionOrder() const {
    std::vector<OperatorIndex> order =
        sortByReaders(*this, operatorTable_,
                      [&](OperandIndex operand) -> const auto& { return operands[operand].readers; });
    std::erase_if(order, [&](OperatorIndex op) { return op >= firstPermute_; });
    return order;
}

PartialGraph LoweredGraph::partialGraph(Backend backend) const {
    PartialGraph part;
    part.readers.resize(operands.size());
    for (const OperandIndex operand : operandTable_) {
        if (operands[operand].owner == backend) {
            part.operands.add(operand);
        }
    }
    for (const OperatorIndex op : operatorTable_) {
        if (operators[op].backend != backend || op >= firstPermute_) {
            continue;
        }
        part.operators.add(op);
        for (const OperandIndex input : operators[op].inputs) {
            if (input.valid()) {
                part.operands.add(input);
                part.readers[input].add(op);
            }
        }
    }
    return part;
}

PartialGraph LoweredGraph::trainedPart() const {
    PartialGraph part = partialGraph(Backend::Kernels);
    part.operands = part.operands.copy();
    part.operators = part.operators.copy();
    return part;
}

std::vector<OperatorIndex> LoweredGraph::planningOrder(const PartialGraph& part) const {
    return sortByReaders(*this, part.operators,
                         [&](OperandIndex operand) -> const auto& { return part.readers[operand]; });
}

std::vector<TensorIndex> LoweredGraph::checkpointOrder() const {
    HashOrder<OperandIndex> constants;
    for (const OperandIndex operand : trainedPart().operands) {
        if (operands[operand].constant) {
            constants.add(operand);
        }
    }
    std::vector<TensorIndex> order(constants.size());
    std::ranges::transform(constants, order.begin(),
                           [&](OperandIndex operand) { return operands[operand].tensor; });
    return order;
}

}  // namespace arenascope::onert
