#include "core/ir/decoder/decoder.h"

#include <set>
#include <utility>

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/ir/array.h"
#include "core/ir/operator_rules.h"
#include "core/ir/operators/attention_layout.h"
#include "core/ir/operators/shape_math.h"

namespace arenascope {
namespace {

using enum OpCode;

bool isAmong(const std::vector<TensorIndex>& tensors, TensorIndex tensor) {
    return std::ranges::find(tensors, tensor) != tensors.end();
}

bool multipliesMatrices(const Operator& op) {
    return isOneOf(op.code, {BATCH_MATMUL, STABLEHLO_COMPOSITE});
}

/// It only moves, selects or scales values, and so does not hide where they come from.
bool isTransparent(const Operator& op) {
    const OperatorRule* rule = ruleFor(op.code);
    return rule != nullptr && rule->multiplyAdds == nullptr && op.children().empty() && op.code != SOFTMAX;
}

class DecoderFinder {
public:
    explicit DecoderFinder(const Graph& graph) : graph_(graph), flow_(graph) {}

    std::optional<Decoder> find() && {
        for (const OperatorIndex op : graph_.operators.indexes()) {
            if (graph_.operators[op].code == ATTENTION) {
                addAttention(op);
            }
        }
        for (const TensorIndex input : graph_.inputs) {
            for (const OperatorIndex reader : flow_.readers[input]) {
                addUpdate(input, graph_.operators[reader]);
            }
        }
        // A prefill may leave its last layer's cache unread.
        std::ranges::stable_sort(
            found_, {}, [](const Found& part) { return std::pair(!part.reader.valid(), part.reader); });
        if (found_.empty() || !found_.front().reader.valid()) {
            return std::nullopt;
        }
        decoder_.context = found_.front().context;
        decoder_.tokens = found_.front().tokens;
        std::set<TensorIndex> taken;
        for (const Found& each : found_) {
            if (taken.insert(each.part.tensor).second) {
                CachePart& part = decoder_.cache.emplace_back(each.part);
                part.layer = static_cast<std::int32_t>(taken.size() - 1) / 2;
                part.holdsValues = taken.size() % 2 == 0;
            }
        }
        findMasks();
        findIndexInputs();
        findAngles();
        return std::move(decoder_);
    }

private:
    struct Found {
        CachePart part;
        OperatorIndex reader;  ///< The product that reads it.
        std::int32_t context;
        std::int32_t tokens;
    };

    [[nodiscard]] const Tensor& at(TensorIndex index) const { return graph_.tensors[index]; }

    static bool hasInputs(const Operator& op, std::size_t count) {
        return op.inputs.size() >= count && std::ranges::all_of(op.inputs, &TensorIndex::valid) &&
               op.outputs.size() == 1 && op.outputs[0].valid();
    }

    void addAttention(OperatorIndex index) {
        const Operator& op = graph_.operators[index];
        if (!hasInputs(op, attention::position + 1) || at(op.inputs[0]).rank() != 3) {
            return;
        }
        for (const std::size_t slot : {attention::keyCache, attention::valueCache}) {
            if (const TensorIndex cache = op.inputs[slot];
                at(cache).rank() == 4 && (at(cache).variable || isAmong(graph_.inputs, cache))) {
                found_.push_back({{cache}, index, at(cache).shape[1], at(op.inputs[0]).shape[1]});
            }
        }
        starts_.push_back(op.inputs[attention::position]);
    }

    void addUpdate(TensorIndex cache, const Operator& op) {
        if (!isOneOf(op.code, {DYNAMIC_UPDATE_SLICE, CONCATENATION}) ||
            !hasInputs(op, op.code == CONCATENATION ? 2 : 3) || op.inputs[0] != cache) {
            return;
        }
        const Shape& rows = at(op.inputs[1]).shape;
        const Shape& whole = at(op.outputs[0]).shape;
        const bool isWholeOutput = isAmong(graph_.outputs, op.outputs[0]);
        if (whole.size() < 3 || rows.size() != whole.size() || at(cache).shape.size() != whole.size()) {
            return;
        }
        std::size_t axis = static_cast<std::size_t>(std::ranges::mismatch(rows, whole).in1 - rows.begin());
        axis = op.code == CONCATENATION
                   ? static_cast<std::size_t>(op.options.axis + (op.options.axis < 0 ? std::ssize(whole) : 0))
               : axis < whole.size() ? axis
                                     : 1;
        if (op.code == DYNAMIC_UPDATE_SLICE && isWholeOutput) {
            found_.push_back({{cache, op.outputs[0], CachePart::Returned, axis},
                              productAfter(op.outputs[0]),
                              whole[axis],
                              rows[axis]});
            starts_.push_back(op.inputs[2]);
        } else if (op.code == CONCATENATION && op.inputs.size() == 2 && axis < whole.size() &&
                   (isWholeOutput || isAmong(graph_.outputs, op.inputs[1]))) {
            found_.push_back(
                {{cache, isWholeOutput ? op.outputs[0] : op.inputs[1], CachePart::Appended, axis},
                 productAfter(op.outputs[0]),
                 whole[axis],
                 rows[axis]});
        }
    }

    /// Heads are repeated and turned before they are multiplied, but only in a few steps.
    [[nodiscard]] OperatorIndex productAfter(TensorIndex tensor) const {
        for (int steps = 0; steps < 8 && tensor.valid(); ++steps) {
            const std::vector<OperatorIndex>& readers = flow_.readers[std::exchange(tensor, {})];
            for (const OperatorIndex reader : readers) {
                const Operator& op = graph_.operators[reader];
                if (multipliesMatrices(op)) {
                    return reader;
                }
                tensor =
                    isTransparent(op) && op.code != SHAPE && !op.outputs.empty() ? op.outputs[0] : tensor;
            }
        }
        return {};
    }

    /// The inputs and constants that these tensors are made from, with no product in between.
    [[nodiscard]] std::set<TensorIndex> sourcesOf(std::vector<TensorIndex> pending) const {
        std::set<TensorIndex> seen;
        std::set<TensorIndex> sources;
        while (!pending.empty()) {
            const TensorIndex tensor = pending.back();
            pending.pop_back();
            if (!tensor.valid() || !seen.insert(tensor).second) {
                continue;
            }
            if (!flow_.producer[tensor].valid()) {
                sources.insert(tensor);
            } else if (const Operator& op = graph_.operators[flow_.producer[tensor]];
                       isTransparent(op) && op.code != SHAPE) {
                pending.insert(pending.end(), op.inputs.begin(), op.inputs.end());
            }
        }
        return sources;
    }

    /// Input `slot` of every operator of that kind.
    [[nodiscard]] std::vector<TensorIndex> operandsAt(
        std::initializer_list<std::pair<OpCode, std::size_t>> places) const {
        std::vector<TensorIndex> operands;
        for (const Operator& op : graph_.operators) {
            for (const auto& [code, slot] : places) {
                if (op.code == code && slot < op.inputs.size()) {
                    operands.push_back(op.inputs[slot]);
                }
            }
        }
        return operands;
    }

    [[nodiscard]] bool isCache(TensorIndex tensor) const {
        return std::ranges::count(decoder_.cache, tensor, &CachePart::tensor) > 0;
    }

    void findMasks() {
        for (const TensorIndex source :
             sourcesOf(operandsAt({{ATTENTION, attention::mask}, {SOFTMAX, 0}, {STABLEHLO_COMPOSITE, 3}}))) {
            const Tensor& tensor = at(source);
            const bool isShort =
                tensor.rank() == 1 &&
                std::cmp_less_equal(tensor.elements(), limits::rank);  // A shape, or some axes.
            if (tensor.rank() > 0 && tensor.shape.back() == decoder_.context && !isShort &&
                !isCache(source) &&
                (tensor.isConstant() || isFloating(tensor.type) || tensor.type == ElementType::Bool ||
                 decoder_.context > decoder_.tokens)) {
                (tensor.isConstant() ? decoder_.maskConstants : decoder_.masks).push_back(source);
            }
        }
    }

    /// Positions look up rows too, but in a smaller table than the vocabulary.
    void findIndexInputs() {
        const std::set<TensorIndex> starts = sourcesOf(starts_);
        std::multimap<TensorIndex, TensorIndex> tablesByIndex;
        std::int64_t largest = 0;
        for (const Operator& op : graph_.operators) {
            const std::size_t slot = op.code == GATHER ? 1 : op.code == BCQ_GATHER ? 2 : 0;
            if (!isOneOf(op.code, {GATHER, BCQ_GATHER, EMBEDDING_LOOKUP}) ||
                !hasInputs(op, std::max<std::size_t>(slot + 1, 2))) {
                continue;
            }
            const TensorIndex table = op.inputs[op.code == GATHER ? 0 : 1];
            for (const TensorIndex index :
                 at(table).isConstant() ? sourcesOf({op.inputs[slot]}) : std::set<TensorIndex>()) {
                if (!isIndexInput(index)) {
                    continue;
                }
                tablesByIndex.emplace(index, table);
                if (!starts.contains(index) && at(table).elements() > largest) {
                    largest = at(table).elements();
                    decoder_.tokenIds = index;
                }
            }
        }
        for (const TensorIndex input : graph_.inputs) {
            if (isIndexInput(input) && input != decoder_.tokenIds) {
                decoder_.positions.push_back(input);
            }
        }
        for (const auto& [index, table] : tablesByIndex) {
            if (index != decoder_.tokenIds && at(table).rank() > 0) {
                decoder_.positionTables.push_back(table);
            }
        }
    }

    [[nodiscard]] bool isIndexInput(TensorIndex index) const {
        const ElementType type = at(index).type;
        return (type == ElementType::Int32 || type == ElementType::Int64) && isAmong(graph_.inputs, index) &&
               at(index).elements() <= decoder_.tokens && !isAmong(decoder_.masks, index);
    }

    /// Spelt out in arithmetic, a rotation shows only in its inputs' names.
    void findAngles() {
        const std::set<TensorIndex> cosines =
            sourcesOf(operandsAt({{ATTENTION, attention::cosines}, {ROPE, 2}}));
        const std::set<TensorIndex> sines = sourcesOf(operandsAt({{ATTENTION, attention::sines}, {ROPE, 1}}));
        for (const TensorIndex input : graph_.inputs) {
            const std::string name = lowerCase(at(input).name);
            if (!isFloating(at(input).type) || at(input).rank() == 0 || isCache(input) ||
                isAmong(decoder_.masks, input) || (cosines.contains(input) && sines.contains(input))) {
                continue;
            }
            if (cosines.contains(input) || name.ends_with("cos")) {
                decoder_.cosines = input;
            } else if (sines.contains(input) || name.ends_with("sin")) {
                decoder_.sines = input;
            }
        }
    }

    const Graph& graph_;
    Dataflow flow_;
    std::vector<Found> found_;
    std::vector<TensorIndex> starts_;  ///< They say where the new rows go.
    Decoder decoder_;
};

}  // namespace

std::optional<Decoder> decoderOf(const Graph& graph) {
    const bool attends = std::ranges::any_of(
        graph.operators, [](const Operator& op) { return op.code == ATTENTION || multipliesMatrices(op); });
    return attends ? DecoderFinder(graph).find() : std::nullopt;
}

}  // namespace arenascope
