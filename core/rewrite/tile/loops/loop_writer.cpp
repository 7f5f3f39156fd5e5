// The loop values are a position in the tables of row numbers, the section's source, its result so far, and
// the halos. All rows are taken with GATHER, which TFLite Micro does with one memcpy for each row. A row
// outside the image is taken from a constant row of zeroes that follows the real ones.

#include "core/rewrite/tile/loops/loop_writer.h"

#include <numeric>

#include "core/ir/array.h"
#include "core/model_file/model_edit.h"
#include "core/planning/analysis/labels.h"

namespace arenascope::tiling {
namespace {

enum LoopValue : std::int8_t { Position, Source, Result, FirstHalo };

class LoopWriter {
public:
    LoopWriter(const Network& network, const LoopSection& section)
        : network_(network), section_(section), edit_(network.model) {
        for (const auto& [tensor, flow] : section.flows) {
            tableStride_ = std::max(tableStride_, flow.fresh.count() + flow.halo);
            if (flow.halo > 0) {
                halos_.push_back(tensor);
            }
        }
    }

    ModelPtr write() {
        const GraphIndex condition = writeCondition();
        writeCall(condition, writeBody());
        return edit_.apply();
    }

private:
    /// Some rows of a tensor in the body, with those that it holds in round 0.
    struct Rows {
        TensorIndex tensor;
        Range rows;
        bool endsInZeroes = false;
    };

    [[nodiscard]] const Tensor& original(TensorIndex tensor) const {
        return network_.graph().tensors[tensor];
    }

    [[nodiscard]] Tensor rowsOf(TensorIndex whole, std::int32_t rows, std::string_view kind) const {
        Tensor tensor = original(whole);
        tensor.shape[1] = rows;
        tensor.signature.clear();
        tensor.name = fmt::format("{} ({})", layerNameOf(tensor.name), kind);
        return tensor;
    }

    TensorIndex addRows(TensorIndex whole, std::int32_t rows, std::string_view kind) {
        return edit_.borrowTensor(rowsOf(whole, rows, kind), {mainGraph, whole});
    }

    /// A constant of the tensor's shape that holds its zero point.
    TensorIndex addZeroes(Tensor tensor) {
        const double zero = tensor.quantization.present() && tensor.type == ElementType::Int8
                                ? static_cast<double>(tensor.quantization.zeroPoints.front())
                                : 0;
        ConstData& data = zeroes_[{tensor.type, tensor.elements(), zero}];
        if (data.empty()) {
            data = edit_.keep(arrayOf(tensor.type, tensor.shape, std::vector(tensor.elements(), zero)).data);
        }
        tensor.data = data;
        return edit_.addTensor(std::move(tensor));
    }

    TensorIndex addIntegers(const std::vector<std::int32_t>& values) {
        return edit_.addIntegers({static_cast<std::int32_t>(values.size())}, values);
    }

    TensorIndex addNumbers(std::int32_t count, const char* name) {
        return edit_.addTensor({.name = name, .type = ElementType::Int32, .shape = {count}});
    }

    TensorIndex apply(OpCode code, std::vector<TensorIndex> inputs, TensorIndex output,
                      OperatorOptions options = {}) {
        const bool isInt8 = edit_[output].type == ElementType::Int8;
        const std::int32_t version = !isInt8 || code == OpCode::DYNAMIC_UPDATE_SLICE ? 1
                                     : code == OpCode::FILL                          ? 3
                                                                                     : 2;
        edit_.addOperator({code, std::move(inputs), {output}, std::move(options)}, version);
        return output;
    }

    std::vector<TensorIndex> addLoopValues() {
        std::vector<TensorIndex> values{addNumbers(1, "loop position")};
        for (const auto& [tensor, kind] :
             {std::pair{section_.source, "in the loop"}, {section_.result, "so far"}}) {
            values.push_back(addRows(tensor, network_.images[tensor].height, kind));
        }
        for (const TensorIndex tensor : halos_) {
            values.push_back(addRows(tensor, section_.flows.at(tensor).halo, "halo"));
        }
        return values;
    }

    GraphIndex writeCondition() {
        const GraphIndex graph = edit_.addGraph();
        const std::vector<TensorIndex> values = addLoopValues();
        const TensorIndex goesOn =
            edit_.addTensor({.name = "rows are left", .type = ElementType::Bool, .shape = {1}});
        edit_.setInterface(
            values,
            {apply(OpCode::LESS, {values[Position], addIntegers({section_.rounds * tableStride_})}, goesOn)});
        return graph;
    }

    /// `count` numbers that differ from round to round, looked up in a constant table.
    TensorIndex numbersOfRound(
        std::int32_t count, const std::function<std::int32_t(std::int32_t round, std::int32_t)>& numberAt) {
        std::vector<std::int32_t> table(static_cast<std::size_t>(section_.rounds) * tableStride_);
        for (std::int32_t round = 0; round < section_.rounds; ++round) {
            for (std::int32_t at = 0; at < count; ++at) {
                table[round * tableStride_ + at] = numberAt(round, at);
            }
        }
        return apply(OpCode::SLICE, {addIntegers(table), parameters_[Position], addIntegers({count})},
                     addNumbers(count, "row numbers"));
    }

    TensorIndex gather(TensorIndex from, TensorIndex numbers, TensorIndex whole, std::string_view kind) {
        const std::int32_t count = edit_[numbers].shape.front();
        return apply(OpCode::GATHER, {from, numbers}, addRows(whole, count, kind),
                     {.present = true, .axis = 1});
    }

    TensorIndex takeRows(TensorIndex whole, Range wanted, std::string_view kind) {
        const Rows held = held_.at(whole);
        if (held.rows == wanted && !held.endsInZeroes) {
            return held.tensor;
        }
        std::vector<std::int32_t> numbers(static_cast<std::size_t>(wanted.count()));
        std::iota(numbers.begin(), numbers.end(), wanted.begin - held.rows.begin);
        return gather(held.tensor, addIntegers(numbers), whole, kind);
    }

    [[nodiscard]] bool readsBeyond(const Layer& layer, TensorIndex input) const {
        const Range all = layer.window.rowsRead({0, network_.images[layer.outputs.front()].height});
        return all.begin < 0 || all.end > network_.images[input].height;
    }

    /// Puts the halo before a tensor's fresh rows and the zeroes after them, and takes the next round's halo.
    void hold(TensorIndex whole, TensorIndex fresh) {
        const RowFlow& flow = section_.flows.at(whole);
        Rows& held = held_[whole] = {fresh, {flow.fresh.begin - flow.halo, flow.fresh.end}};
        held.endsInZeroes = std::ranges::any_of(network_.images[whole].readers, [&](LayerIndex reader) {
            return section_.first <= reader && reader <= section_.last &&
                   readsBeyond(network_.layers[reader], whole);
        });
        const std::size_t value = FirstHalo + (std::ranges::find(halos_, whole) - halos_.begin());
        std::vector<TensorIndex> parts =
            flow.halo > 0 ? std::vector{parameters_[value], fresh} : std::vector{fresh};
        if (held.endsInZeroes) {
            parts.push_back(addZeroes(rowsOf(whole, 1, "zeroes")));
        }
        if (parts.size() > 1) {
            held.tensor =
                apply(OpCode::CONCATENATION, parts,
                      addRows(whole, held.rows.count() + (held.endsInZeroes ? 1 : 0), "rows at hand"),
                      {.present = true, .axis = 1});
        }
        if (flow.halo > 0) {
            results_[value] = takeRows(whole, {held.rows.end - flow.halo, held.rows.end}, "next halo");
        }
    }

    TensorIndex inputOf(const Layer& layer, TensorIndex whole) {
        const Range wanted = layer.window.rowsRead(section_.flows.at(layer.outputs.front()).fresh);
        TensorIndex input;
        if (readsBeyond(layer, whole)) {
            const Rows held = held_.at(whole);
            const TensorIndex numbers =
                numbersOfRound(wanted.count(), [&](std::int32_t round, std::int32_t at) {
                    const std::int32_t row = wanted.begin + at + round * section_.flows.at(whole).rate;
                    return row < 0 || row >= network_.images[whole].height
                               ? held.rows.count()
                               : wanted.begin + at - held.rows.begin;
                });
            input = gather(held.tensor, numbers, whole, "window");
        } else {
            input = takeRows(whole, wanted, "window");
        }
        if (const Window& window = layer.window; window.left > 0 || window.right > 0) {
            const TensorIndex padded = addRows(whole, wanted.count(), "padded");
            edit_[padded].shape[2] += window.left + window.right;
            input = apply(OpCode::PAD,
                          {input, edit_.addIntegers({4, 2}, {0, 0, 0, 0, window.left, window.right, 0, 0})},
                          padded);
        }
        return input;
    }

    TensorIndex writeLayer(const Layer& layer) {
        Operator op = network_.graph().operators[layer.op];
        for (TensorIndex& input : op.inputs) {
            if (input.valid() && original(input).isConstant()) {
                const auto [weights, isNew] = weights_.try_emplace(input);
                input = isNew ? weights->second = edit_.borrowTensor(original(input), {mainGraph, input})
                              : weights->second;
            }
        }
        for (const Layer::Input& input : layer.inputs) {
            op.inputs[input.slot] = inputOf(layer, input.tensor);
        }
        op.options.padding = layer.kind == RowReach::Windowed ? Padding::Valid : op.options.padding;
        const TensorIndex made =
            addRows(layer.outputs.front(), section_.flows.at(layer.outputs.front()).rate, "new rows");
        op.outputs = {made};
        edit_.borrowOperator(std::move(op), {mainGraph, layer.op});
        return made;
    }

    GraphIndex writeBody() {
        const GraphIndex graph = edit_.addGraph();
        results_ = parameters_ = addLoopValues();
        const RowFlow& source = section_.flows.at(section_.source);
        const TensorIndex numbers =
            numbersOfRound(source.fresh.count(), [&](std::int32_t round, std::int32_t at) {
                return std::clamp(source.fresh.begin + at + round * source.rate, 0,
                                  network_.images[section_.source].height - 1);
            });
        hold(section_.source, gather(parameters_[Source], numbers, section_.source, "new rows"));
        for (LayerIndex index = section_.first; index < section_.last; index = index + 1) {
            hold(network_.layers[index].outputs.front(), writeLayer(network_.layers[index]));
        }
        const TensorIndex made = writeLayer(network_.layers[section_.last]);
        // The first rounds store what means nothing in the top rows, which a later round then overwrites.
        const RowFlow& result = section_.flows.at(section_.result);
        const TensorIndex corner = numbersOfRound(4, [&](std::int32_t round, std::int32_t axis) {
            return axis == 1 ? std::max(result.fresh.begin + round * result.rate, 0) : 0;
        });
        results_[Result] = apply(OpCode::DYNAMIC_UPDATE_SLICE, {parameters_[Result], made, corner},
                                 addRows(section_.result, network_.images[section_.result].height, "so far"));
        results_[Position] = apply(OpCode::ADD, {parameters_[Position], addIntegers({tableStride_})},
                                   addNumbers(1, "loop position"), {.present = true});
        edit_.setInterface(parameters_, results_);
        return graph;
    }

    void writeCall(GraphIndex condition, GraphIndex body) {
        edit_.select(mainGraph);
        const OperatorIndex fill = edit_.graph().operators.nextIndex();
        const Tensor empty = rowsOf(section_.result, network_.images[section_.result].height, "empty");
        const TensorIndex zero = addZeroes({.type = empty.type, .quantization = empty.quantization});
        Operator loop{.code = OpCode::WHILE,
                      .inputs = {addIntegers({0}), section_.source,
                                 apply(OpCode::FILL, {addIntegers(empty.shape), zero},
                                       edit_.borrowTensor(empty, {mainGraph, section_.result}))},
                      .outputs = addLoopValues(),
                      .options = {.present = true, .firstChild = condition, .secondChild = body}};
        loop.outputs[Result] = section_.result;
        for (const TensorIndex tensor : halos_) {
            loop.inputs.push_back(addZeroes(rowsOf(tensor, section_.flows.at(tensor).halo, "first halo")));
        }
        const OperatorIndex call = edit_.addOperator(std::move(loop));
        std::vector<OperatorIndex> order;
        for (const LayerIndex index : network_.layers.indexes()) {
            const Layer& layer = network_.layers[index];
            if (index == section_.first) {
                order.insert(order.end(), {fill, call});
            } else if (index < section_.first || index > section_.last) {
                order.insert(order.end(), {layer.foldedPad, layer.op});
            }
        }
        std::erase(order, OperatorIndex());
        edit_.setOrder(std::move(order));
        edit_.removeUnusedTensors();
    }

    const Network& network_;
    const LoopSection& section_;
    ModelEdit edit_;
    std::int32_t tableStride_ = 4;  ///< The numbers that a table has for each round. A corner needs four.
    std::vector<TensorIndex> halos_;
    std::map<std::tuple<ElementType, std::int64_t, double>, ConstData> zeroes_;

    // Of the body. The maps' keys are tensors of the original.
    std::vector<TensorIndex> parameters_;
    std::vector<TensorIndex> results_;
    std::map<TensorIndex, Rows> held_;
    std::map<TensorIndex, TensorIndex> weights_;
};

}  // namespace

ModelPtr modelWithLoop(const Network& network, const LoopSection& section) {
    return LoopWriter(network, section).write();
}

}  // namespace arenascope::tiling
