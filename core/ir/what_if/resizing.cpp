#include "core/ir/what_if/resizing.h"

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/ir/operator_rules.h"
#include "core/ir/operators/result_shapes.h"
#include "core/ir/operators/value_folding.h"
#include "core/ir/what_if/channel_choice.h"
#include "core/ir/what_if/constants.h"

namespace arenascope::what_if {
namespace {

constexpr std::array<std::size_t, 2> imageAxes{1, 2};

std::int32_t scaledSize(std::int64_t size, double factor) {
    return toDimension(std::max<std::int64_t>(std::llround(static_cast<double>(size) * factor), 1));
}

/// A reshape went from `from` to `to`; this is where it goes from `now`. Dimensions that it left alone at
/// either end stay left alone. The others fall into groups that it has merged or split, and in each group the
/// first that is not 1 takes up the difference.
Shape reshapedLike(const Shape& from, const Shape& to, const Shape& now) {
    Shape shape = to;
    const std::size_t shorter = std::min(from.size(), to.size());
    std::size_t first = 0;
    std::size_t last = 0;
    for (; first + 1 < shorter && from[first] == to[first]; ++first) {
        shape[first] = now[first];
    }
    for (; first + last + 1 < shorter && from.rbegin()[last] == to.rbegin()[last]; ++last) {
        shape.rbegin()[last] = now.rbegin()[last];
    }
    const auto count = [](const Shape& dimensions, std::size_t begin, std::size_t end) {
        return elementCount(subShape(dimensions, begin, end));
    };
    for (std::size_t read = first, made = first; made + last < to.size();) {
        std::size_t readEnd = read;
        std::size_t madeEnd = made + 1;
        while (madeEnd + last < to.size() &&
               (count(to, made, madeEnd) != count(from, read, readEnd) || count(to, made, madeEnd) == 1)) {
            ++(count(from, read, readEnd) < count(to, made, madeEnd) ? readEnd : madeEnd);
        }
        if (count(to, madeEnd, to.size() - last) == 1) {
            readEnd = from.size() - last;
            madeEnd = to.size() - last;
        }
        std::int32_t& free =
            *std::find_if(&shape[made], &shape[madeEnd - 1], [](std::int32_t size) { return size != 1; });
        free = 1;
        free =
            toDimension(count(now, read, readEnd) / std::max<std::int64_t>(count(shape, made, madeEnd), 1));
        read = readEnd;
        made = madeEnd;
    }
    return shape;
}

class Resizer {
public:
    Resizer(Model& model, GraphIndex entry, const WhatIfOptions& changes)
        : model_(model),
          entry_(entry),
          graph_(model.graphs[entry]),
          old_(graph_),
          constants_(model, entry),
          channels_(chooseChannels(old_, changes)) {
        if (changes.resolution) {
            resizeImages(*changes.resolution);
        }
    }

    void adaptOperators() {
        for (const OperatorIndex op : graph_.operators.indexes()) {
            within([&] { return operatorLabel(model_, entry_, op); }, [&] { adapt(op); });
        }
    }

private:
    void resizeImages(std::int32_t resolution) {
        const std::optional<std::int32_t> own = resolutionOf(graph_);
        require(own.has_value(), "no input is an image");
        factor_ = static_cast<double>(resolution) / *own;
        for (const TensorIndex input : graph_.inputs) {
            if (Tensor& image = graph_.tensors[input]; image.rank() == 4 && !image.isConstant()) {
                for (const std::size_t axis : imageAxes) {
                    image.shape[axis] = image.shape[axis] > 1 ? scaledSize(image.shape[axis], factor_) : 1;
                }
                sizeOf(image.type, image.shape);  // Fails past the limits.
            }
        }
    }

    void adapt(OperatorIndex index) {
        Operator& op = graph_.operators[index];
        const Operands was = operandsOf(old_, old_.operators[index]);
        const auto differs = [&](TensorIndex input) {
            return input.valid() && (graph_.tensors[input].shape != old_.tensors[input].shape ||
                                     graph_.tensors[input].foldedValues != old_.tensors[input].foldedValues);
        };
        if (!channels_.contains(index) && std::ranges::none_of(op.inputs, differs)) {
            return;
        }
        const auto chosen = channels_.find(index);
        adaptConstants(op, was, chosen == channels_.end() ? std::nullopt : std::optional(chosen->second));
        const KnownShapes shapes = resultShapes(operandsOf(graph_, op), Trust::Changed, {});
        for (std::size_t slot = 0; slot < shapes.size(); ++slot) {
            require(shapes[slot] && op.outputs[slot].valid(), "we cannot tell how its output would change");
            Tensor& output = graph_.tensors[op.outputs[slot]];
            output.shape = *shapes[slot];
            require(output.size() > 0_B, "nothing would be left of its output");
        }
        std::vector<Integers> values = foldValues(operandsOf(graph_, op));
        for (std::size_t slot = 0; slot < values.size(); ++slot) {
            graph_.tensors[op.outputs[slot]].foldedValues = std::move(values[slot]);
        }
    }

    void adaptConstants(Operator& op, const Operands& was, std::optional<std::int32_t> channels) {
        using enum OpCode;
        const OperatorRule* rule = ruleFor(op);
        switch (op.code) {
            case CONV_2D:
            case DEPTHWISE_CONV_2D: return adaptConvolution(op, was, channels);
            case TRANSPOSE_CONV: return adaptTransposedConvolution(op, was, channels);
            case FULLY_CONNECTED: return adaptDense(op, was, channels);
            case AVERAGE_POOL_2D:
            case MAX_POOL_2D:
            case L2_POOL_2D: return adaptPool(op, was);
            case RESHAPE: return adaptReshape(op, was);
            case RESIZE_BILINEAR:
            case RESIZE_NEAREST_NEIGHBOR: return adaptResize(op, was);
            default:
                if (rule != nullptr && rule->sharing == Sharing::Elementwise) {
                    adaptBroadcast(op, was);
                }
        }
    }

    [[nodiscard]] Shape inputShape(const Operator& op, std::size_t slot = 0) const {
        return graph_.tensors[op.inputs[slot]].shape;
    }

    /// A window that reduces a whole axis to one element is meant to do so at any resolution.
    static bool isGlobal(const Operands& was, std::size_t axis, std::int32_t window) {
        return window > 1 && window == was.input().shape[axis] && was.output().shape[axis] == 1;
    }

    void adaptConvolution(Operator& op, const Operands& was, std::optional<std::int32_t> channels) {
        const Shape input = inputShape(op);
        Shape filter = was.input(1).shape;
        for (const std::size_t axis : imageAxes) {
            const bool spans = op.options.padding == Padding::Valid && isGlobal(was, axis, filter[axis]);
            filter[axis] = spans ? input[axis] : filter[axis];
        }
        if (op.code == OpCode::CONV_2D) {
            filter[0] = channels.value_or(filter[0]);
            filter[3] = input[3] / (was.input().shape[3] / filter[3]);
        } else {
            filter[3] =
                channels.value_or(toDimension(std::int64_t{filter[3]} / was.input().shape[3] * input[3]));
            op.options.depthMultiplier = filter[3] / input[3];
        }
        constants_.reshape(op, 1, filter);
        constants_.reshape(op, 2, {filter[op.code == OpCode::CONV_2D ? 0 : 3]});
    }

    void adaptTransposedConvolution(Operator& op, const Operands& was, std::optional<std::int32_t> channels) {
        const Shape input = inputShape(op, 2);
        Shape filter = was.input(1).shape;
        filter[0] = channels.value_or(filter[0]);
        filter[3] = input[3];
        Shape output = was.output().shape;
        for (const std::size_t axis : imageAxes) {
            const std::int64_t stride = axis == 1 ? op.options.strideHeight : op.options.strideWidth;
            output[axis] = toDimension(output[axis] + (input[axis] - was.input(2).shape[axis]) * stride);
        }
        output[3] = filter[0];
        if (was.input(0).isConstant()) {
            constants_.setValues(op, 0, output);
        }
        constants_.reshape(op, 1, filter);
        constants_.reshape(op, 3, {filter[0]});
    }

    void adaptDense(Operator& op, const Operands& was, std::optional<std::int32_t> channels) {
        const Shape input = inputShape(op);
        Shape weights = was.input(1).shape;
        const std::int64_t rows = std::max<std::int64_t>(was.input().elements() / weights[1], 1);
        const bool readsChannels = !input.empty() && was.input().shape.back() == weights[1];
        weights[1] = readsChannels && rows > 1 ? input.back() : toDimension(elementCount(input) / rows);
        weights[0] = channels.value_or(weights[0]);
        constants_.reshape(op, 1, weights);
        constants_.reshape(op, 2, {weights[0]});
    }

    void adaptPool(Operator& op, const Operands& was) {
        const Shape input = inputShape(op);
        OperatorOptions& options = op.options;
        if (isGlobal(was, 1, options.filterHeight)) {
            options.filterHeight = options.strideHeight = input[1];
        }
        if (isGlobal(was, 2, options.filterWidth)) {
            options.filterWidth = options.strideWidth = input[2];
        }
    }

    void adaptReshape(Operator& op, const Operands& was) {
        if (was.hasInput(1) && !was.input(1).isConstant()) {
            return;
        }
        op.options.dims = reshapedLike(was.input().shape, was.output().shape, inputShape(op));
        if (was.hasInput(1) && was.input(1).elements() == was.output().rank()) {
            constants_.setValues(op, 1, op.options.dims);
        }
    }

    void adaptResize(Operator& op, const Operands& was) {
        if (!was.input(1).isConstant()) {
            return;
        }
        Shape size;
        for (const std::size_t axis : imageAxes) {
            // What is spread out from one pixel goes back to a size that follows the image.
            const std::int32_t before = was.input().shape[axis];
            const double factor = before > 1 ? static_cast<double>(inputShape(op)[axis]) / before : factor_;
            const std::int32_t after = was.output().shape[axis];
            size.push_back(after > 1 ? scaledSize(after, factor) : 1);
        }
        constants_.setValues(op, 1, size);
    }

    /// A constant with a value for each channel or pixel follows the other operand.
    void adaptBroadcast(Operator& op, const Operands& was) {
        for (std::size_t slot = 0; op.inputs.size() == 2 && slot < 2; ++slot) {
            const Shape& otherWas = was.input(1 - slot).shape;
            const Shape other = inputShape(op, 1 - slot);
            Shape shape = was.input(slot).shape;
            for (std::size_t back = 0; back < std::min(shape.size(), other.size()); ++back) {
                if (shape.rbegin()[back] > 1 && shape.rbegin()[back] == otherWas.rbegin()[back]) {
                    shape.rbegin()[back] = other.rbegin()[back];
                }
            }
            if (was.input(slot).isConstant()) {
                constants_.reshape(op, slot, shape);
            }
        }
    }

    Model& model_;
    GraphIndex entry_;
    Graph& graph_;
    const Graph old_;
    Constants constants_;
    std::map<OperatorIndex, std::int32_t> channels_;
    double factor_ = 1;
};

}  // namespace

void resizeLayers(Model& model, GraphIndex entry, const WhatIfOptions& changes) {
    Resizer(model, entry, changes).adaptOperators();
}

}  // namespace arenascope::what_if
