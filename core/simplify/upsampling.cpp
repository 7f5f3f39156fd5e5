#include <cmath>

#include "core/ir/operator_rules.h"
#include "core/ir/operators/shape_math.h"
#include "core/model_file/splice.h"
#include "core/simplify/simplifications.h"

namespace arenascope {

// Keras 3 writes UpSampling2D as two TILEs, each between RESHAPEs that give it an axis of length 1 to repeat:
//
//     [1, 16, 16, 32] -> [1, 16, 1, 16, 32] -> TILE -> [1, 32, 16, 1, 32] -> TILE -> [1, 32, 32, 32]

namespace {

/// The kernels find a pixel's source by a product of floats, which may fall just short of a whole number.
bool resizesExactly(std::int32_t from, std::int32_t to) {
    const float scale = static_cast<float>(from) / static_cast<float>(to);
    for (std::int32_t position = 0; position < to; ++position) {
        if (static_cast<std::int32_t>(std::floor(static_cast<float>(position) * scale)) !=
            position / (to / from)) {
            return false;
        }
    }
    return true;
}

/// Follows a TILE of `image`'s elements. False unless it repeats each row, or each pixel.
bool followTile(const Operands& tile, Shape& image) {
    const Shape& from = tile.input().shape;
    const Shape& to = tile.output().shape;
    const auto axis = static_cast<std::size_t>(std::ranges::mismatch(from, to).in1 - from.begin());
    if (axis == from.size() || from[axis] != 1 || subShape(from, axis + 1) != subShape(to, axis + 1)) {
        return false;
    }
    const std::int64_t repeated = elementCount(subShape(from, axis + 1));
    const std::size_t grown = repeated == std::int64_t{image[2]} * image[3] ? 1 : 2;
    image[grown] = toDimension(std::int64_t{image[grown]} * to[axis]);
    return grown == 1 || repeated == image[3];
}

/// The last operator of the longest upsampling that `first` begins; invalid if it begins none.
OperatorIndex endOfUpsampling(const Graph& graph, const Splice& splice, OperatorIndex first) {
    const Tensor& source = graph.tensors[graph.operators[first].inputs[0]];
    Shape image = source.shape;
    OperatorIndex end;
    for (OperatorIndex at = first; image.size() == 4 && isPlainTensor(source) && source.elements() > 0;) {
        const Operands operands = operandsOf(graph, graph.operators[at]);
        const OperatorRule* rule = ruleFor(operands.op->code);
        const bool isTile = operands.op->code == OpCode::TILE;
        if (rule == nullptr || (!isTile && rule->sharing != Sharing::View) || operands.output().dynamic ||
            operands.output().quantization != source.quantization ||
            (isTile && !followTile(operands, image))) {
            break;
        }
        if (operands.output().shape == image && image != source.shape &&
            resizesExactly(source.shape[1], image[1]) && resizesExactly(source.shape[2], image[2])) {
            end = at;
        }
        const TensorIndex made = operands.op->outputs[0];
        if (splice.readersOf(made).size() != 1 ||
            graph.operators[splice.readersOf(made)[0]].inputs[0] != made) {
            break;
        }
        at = splice.readersOf(made)[0];
    }
    return end;
}

}  // namespace

std::int64_t replaceTileUpsampling(ModelEdit& edit) {
    Splice splice(edit);
    std::set<OperatorIndex> ends;
    for (const OperatorIndex first : splice.order()) {
        const bool readsValues = !edit[first].inputs.empty() && edit[first].inputs[0].valid();
        const OperatorIndex end =
            readsValues ? endOfUpsampling(edit.graph(), splice, first) : OperatorIndex();
        if (end.valid() && ends.insert(end).second) {
            const TensorIndex made = edit[end].outputs[0];
            const TensorIndex size = edit.addIntegers({2}, subShape(edit[made].shape, 1, 3));
            const std::int32_t version = edit[made].type == ElementType::Int16  ? 4
                                         : edit[made].type == ElementType::Int8 ? 2
                                                                                : 1;
            splice.putBefore(end, edit.addOperator({OpCode::RESIZE_NEAREST_NEIGHBOR,
                                                    {edit[first].inputs[0], size},
                                                    {made},
                                                    {.present = true}},
                                                   version));
            splice.remove(end);
        }
    }
    splice.finish();
    return std::ssize(ends);
}

}  // namespace arenascope
