#include <cmath>

#include "core/kernels/element_access.h"
#include "core/kernels/gradients.h"
#include "core/kernels/movement/element_copy.h"
#include "core/kernels/movement/resize_axis.h"

// The operators that find each output element's place in the input one coordinate at a time. Kernels compute
// these places as they go, so that preparing one costs no memory however large its output is.

namespace arenascope {
namespace {

/// The input's coordinate along `axis` for one of the output's.
using CoordinateMap = std::function<std::int64_t(std::size_t axis, std::int64_t coordinate)>;

/// Dimensions from `mappedAxes` on are the same in input and output, and are copied as one piece.
ForwardKernel remappingKernel(const Operands& operands, std::size_t mappedAxes, const CoordinateMap& map) {
    const Shape& output = operands.output().shape;
    const std::int64_t width = elementCount(subShape(output, mappedAxes)) * elementWidth(operands.input());
    return {[map, width, sizes = subShape(output, 0, mappedAxes),
             strides = stridesOf(subShape(operands.input().shape, 0, mappedAxes))](const ForwardCall& call) {
        std::int64_t written = 0;
        const auto walk = [&](const auto& self, std::size_t axis, std::int64_t source) -> void {
            if (axis == sizes.size()) {
                return moveElements(call.inputs[0], source, call.outputs[0], written++, 1, width);
            }
            for (std::int64_t coordinate = 0; coordinate < sizes[axis]; ++coordinate) {
                self(self, axis + 1, source + map(axis, coordinate) * strides[axis]);
            }
        };
        walk(walk, 0, 0);
    }};
}

ForwardKernel prepareMirrorPad(const Operands& operands) {
    const std::vector<AxisRange> inside = assemblyOf(operands).parts.front();
    std::size_t paddedAxes = inside.size();
    while (paddedAxes > 0 && inside[paddedAxes - 1].count == operands.output().shape[paddedAxes - 1]) {
        --paddedAxes;
    }
    return remappingKernel(
        operands, paddedAxes,
        [inside, repeatedEdge = operands.options().mirrorMode](std::size_t axis, std::int64_t coordinate) {
            const std::int64_t position = coordinate - inside[axis].start;
            const std::int64_t last = inside[axis].count - 1;
            if (position < 0) {
                return -position - repeatedEdge;
            }
            return position > last ? 2 * last - position + repeatedEdge : position;
        });
}

ForwardKernel prepareNearestResize(const Operands& operands) {
    return remappingKernel(operands, 3,
                           [rows = ResizeAxis(operands, 1), columns = ResizeAxis(operands, 2)](
                               std::size_t axis, std::int64_t coordinate) {
                               return axis == 0 ? coordinate
                                                : (axis == 1 ? rows : columns).nearest(coordinate);
                           });
}

template <typename T>
ForwardKernel bilinearKernel(const Operands& operands) {
    constexpr bool fixedPoint = std::signed_integral<T>;
    return {[rows = ResizeAxis(operands, 1), columns = ResizeAxis(operands, 2),
             shape = operands.input().shape](const ForwardCall& call) {
        T* output = viewAs<T>(call.outputs[0]).data();
        for (std::int64_t line = 0; line < shape[0] * rows.size; ++line) {
            const auto y = rows.neighbours(line % rows.size, fixedPoint);
            for (std::int64_t column = 0; column < columns.size; ++column) {
                const auto x = columns.neighbours(column, fixedPoint);
                const auto pixelAt = [&](std::int64_t row, std::int64_t place) {
                    return &viewAs<T>(
                        call.inputs[0])[((line / rows.size * shape[1] + row) * shape[2] + place) * shape[3]];
                };
                const std::array corners{pixelAt(y.lower, x.lower), pixelAt(y.lower, x.upper),
                                         pixelAt(y.upper, x.lower), pixelAt(y.upper, x.upper)};
                const auto alongRow = [corners, share = x.upperWeight](std::size_t left,
                                                                       std::int64_t channel) {
                    return corners[left][channel] * (1 - share) + corners[left + 1][channel] * share;
                };
                const std::int64_t channels = shape[3];
                for (std::int64_t channel = 0; channel < channels; ++channel) {
                    const double value =
                        alongRow(0, channel) * (1 - y.upperWeight) + alongRow(2, channel) * y.upperWeight;
                    *output++ = static_cast<T>(std::integral<T> ? value + std::copysign(0.5, value) : value);
                }
            }
        }
    }};
}

ForwardKernel prepareBilinearResize(const Operands& operands) {
    if (operands.input().type == ElementType::Float32) {
        return bilinearKernel<float>(operands);
    }
    return forNarrowType(operands.input().type,
                         [&]<typename T>(T /*tag*/) { return bilinearKernel<T>(operands); });
}

/// Each output's gradient goes back to the pixels that it was mixed from.
BackwardKernel prepareResizeGradient(const Operands& operands) {
    requireFloat32(operands.output());
    return {[rows = ResizeAxis(operands, 1), columns = ResizeAxis(operands, 2),
             shape = operands.input().shape,
             isNearest = operands.op->code == OpCode::RESIZE_NEAREST_NEIGHBOR](const BackwardCall& call) {
        const auto sources = [&](const ResizeAxis& axis, std::int64_t coordinate) {
            const auto [lower, upper, weight] = isNearest
                                                    ? ResizeAxis::Neighbours{axis.nearest(coordinate), 0, 0}
                                                    : axis.neighbours(coordinate, false);
            return std::array{std::pair{lower, 1 - weight}, std::pair{upper, weight}};
        };
        float* sums = startSum(call.inputGradients[0]);
        for (std::int64_t pixel = 0; sums != nullptr && pixel < shape[0] * rows.size * columns.size;
             ++pixel) {
            const std::int64_t line = pixel / columns.size;
            const float* incoming = &call.outputGradient[pixel * shape[3]];
            for (const auto& [row, rowShare] : sources(rows, line % rows.size)) {
                for (const auto& [column, columnShare] : sources(columns, pixel % columns.size)) {
                    const auto share = static_cast<float>(rowShare * columnShare);
                    float* target =
                        sums + ((line / rows.size * shape[1] + row) * shape[2] + column) * shape[3];
                    for (std::int64_t channel = 0; share != 0 && channel < shape[3]; ++channel) {
                        target[channel] += share * incoming[channel];
                    }
                }
            }
        }
    }};
}

/// Pairs the pieces of a tensor whose blocks lie in the batch with those of the one whose blocks lie in
/// space.
class BlockExchange {
public:
    explicit BlockExchange(const Operands& operands)
        : toBatch_(operands.op->code == OpCode::SPACE_TO_BATCH_ND),
          blocks_(integerValues(operands.input(1))),
          margins_(integerValues(operands.input(2))),
          spatial_(subShape((toBatch_ ? operands.input() : operands.output()).shape, 0, blocks_.size() + 1)),
          batched_(subShape((toBatch_ ? operands.output() : operands.input()).shape, 0, blocks_.size() + 1)),
          zero_(zeroElement(operands.output())),
          width_(elementCount(subShape(operands.input().shape, blocks_.size() + 1)) * std::ssize(zero_)) {}

    void operator()(const ForwardCall& call) const {
        fillElements(call.outputs[0], zero_);
        const std::int64_t pieces = elementCount(batched_);
        for (std::int64_t piece = 0; piece < pieces; ++piece) {
            if (const auto other = spatialPiece(piece, pieces / batched_[0])) {
                moveElements(call.inputs[0], toBatch_ ? *other : piece, call.outputs[0],
                             toBatch_ ? piece : *other, 1, width_);
            }
        }
    }

private:
    /// Nothing for a piece in the padding, or one that is cropped.
    [[nodiscard]] std::optional<std::int64_t> spatialPiece(std::int64_t piece,
                                                           std::int64_t piecesInSample) const {
        const std::int64_t sample = piece / piecesInSample;
        std::int64_t placeInBlock = sample / spatial_[0];
        std::int64_t index = 0;
        std::int64_t stride = 1;
        for (std::size_t axis = blocks_.size(); axis > 0; --axis) {
            const std::int64_t block = blocks_[axis - 1];
            const std::int64_t coordinate =
                piece % batched_[axis] * block + placeInBlock % block - margins_[2 * axis - 2];
            if (coordinate < 0 || coordinate >= spatial_[axis]) {
                return std::nullopt;
            }
            index += coordinate * stride;
            stride *= spatial_[axis];
            piece /= batched_[axis];
            placeInBlock /= block;
        }
        return index + sample % spatial_[0] * stride;
    }

    bool toBatch_;
    Integers blocks_;
    Integers margins_;
    Shape spatial_;
    Shape batched_;
    std::vector<std::byte> zero_;
    std::int64_t width_;
};

ForwardKernel prepareBlockExchange(const Operands& operands) {
    return {BlockExchange(operands)};
}

}  // namespace

KernelRows resamplingKernels() {
    using enum OpCode;
    return {
        {MIRROR_PAD, {prepareMirrorPad, nullptr, anyWholeBytes}},
        {RESIZE_NEAREST_NEIGHBOR, {prepareNearestResize, prepareResizeGradient, anyWholeBytes}},
        {RESIZE_BILINEAR, {prepareBilinearResize, prepareResizeGradient, "float32, int8, uint8, int16"}},
        {BATCH_TO_SPACE_ND, {prepareBlockExchange, nullptr, anyWholeBytes}},
        {SPACE_TO_BATCH_ND, {prepareBlockExchange, nullptr, anyWholeBytes}},
    };
}

}  // namespace arenascope
