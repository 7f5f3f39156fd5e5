#include "core/planning/runtimes/tflm/instructions/copies.h"

#include "core/planning/runtimes/tflm/instructions/families.h"

namespace arenascope::tflm {

namespace {

/// It calls memcpy for each vector, unless that has gaps.
void tallyStridedSlice(Tally& tally, const Preparation& kernel) {
    const std::vector<double> strides = indexesIn(kernel.in(3));
    const std::int64_t vectors = elementsBefore(kernel.out(), -1);
    tally.add(1, {734, 787, 748, 789});
    tally.add(elementsBefore(kernel.out(), -2), {28.2, 28.2, 32.9, 33.1});
    tally.add(vectors, {45.2, 45.2, 52.1, 51.9});
    if (strides.empty() || strides.back() == 1) {
        tallyMemcpy(tally, vectors, bytesOf(kernel.out()));
    } else {
        tally.add(elementsOf(kernel.out()), {16.4, 16.5, 17.5, 17.5});
    }
}

void tallySplitOperator(Tally& tally, const Preparation& kernel) {
    const bool hasAxisFirst = kernel.code() == OpCode::SPLIT;
    const Tensor* whole = kernel.in(hasAxisFirst ? 1 : 0);
    const std::vector<double> axis = indexesIn(kernel.in(hasAxisFirst ? 0 : 2));
    const std::int64_t outputs = std::ssize(kernel.operands.outputs);
    tallySplit(tally, outputs,
               outputs * elementsBefore(whole, axis.empty() ? 0 : static_cast<std::int32_t>(axis.front())),
               elementsOf(whole));
}

/// It tests the coordinates of each element against the borders.
void tallyPad(Tally& tally, const Preparation& kernel) {
    tally.add(1, {477, 523, 344, 375});
    tally.add(elementsBefore(kernel.out(), -1), {15.3, 20.8, 20.6, 24.4});
    tally.add(elementsOf(kernel.out()), {20.8, 23.9, 22.6, 26.6});
    tally.add(elementsOf(kernel.in()), {16, 15, 13.1, 11.4});
}

void tallyTranspose(Tally& tally, const Preparation& kernel) {
    tally.add(1, {371, 380, 383, 392});
    tally.add(elementsBefore(kernel.out(), -2), {44.8, 42.7, 44.2, 43.1});
    tally.add(elementsBefore(kernel.out(), -1), {35.9, 34.8, 36.9, 39.8});
    tally.add(elementsOf(kernel.out()), {4.97, 3.98, 4.89, 3.91});
}

void tallyGather(Tally& tally, const Preparation& kernel) {
    const std::int64_t blocks = elementsBefore(kernel.in(), kernel.options().axis) * elementsOf(kernel.in(1));
    tally.add(1, {267, 265, 274, 277});
    tally.add(blocks, {21.8, 21.8, 21.9, 21.6});
    tallyMemcpy(tally, blocks, bytesOf(kernel.out()));
}

void tallyNearest(Tally& tally, const Preparation& kernel) {
    const std::int64_t pixels = elementsBefore(kernel.out(), -1);
    tally.add(1, {396, 412, 395, 411});
    tally.add(elementsBefore(kernel.out(), -2), {55.5, 38.6, 52.6, 35.9});
    tally.add(pixels, {59.2, 38.6, 62.8, 42.2});
    tallyMemcpy(tally, pixels, bytesOf(kernel.out()));
}

/// Without the copy of the whole input, which depends on where that lies.
void tallyUpdate(Tally& tally, const Preparation& kernel) {
    const std::int64_t vectors = elementsBefore(kernel.in(1), -1);
    tally.add(1, {745, 728, 729, 711});
    tally.add(vectors, {75.9, 74.4, 121, 121});
    tallyMemcpy(tally, vectors, bytesOf(kernel.in(1)));
}

}  // namespace

void tallySlice(Tally& tally, std::int64_t vectors, std::int64_t elements) {
    tally.add(1, {525, 546, 525, 545});
    tally.add(vectors, {9.19, 9.29, 8.84, 11.9});
    tally.add(elements, {3.98, 2.98, 4.01, 3.01});
}

void tallySplit(Tally& tally, std::int64_t outputs, std::int64_t blocks, std::int64_t elements) {
    tally.add(1, {209, 212, 229, 235});
    tally.add(outputs, {10.6, 12.1, 0, 0});
    tally.add(blocks, {40.3, 40.1, 41.2, 44.4});
    tally.add(elements, {3.98, 2.98, 3.99, 2.99});
}

void tallyJoin(Tally& tally, std::int64_t inputs, std::int64_t blocks, Bytes bytes) {
    tally.add(1, {271, 277, 263, 268});
    tally.add(inputs, {142, 144, 142, 145});
    tally.add(blocks, {22.9, 23, 27.9, 27.5});
    tallyMemcpy(tally, blocks, bytes);
}

void tallyMemcpy(Tally& tally, std::int64_t calls, Bytes bytes) {
    // Only whole turns of its unrolled loop are fast, and what is left over goes by words.
    constexpr std::int64_t turn = 64;
    const std::int64_t each = bytes.value / std::max<std::int64_t>(calls, 1);
    tally.add(calls * (each / turn), {34.2, 36.3, 34.9, 37});
    tally.add(calls * (each % turn / 16), {12.4, 14.4, 11.6, 13.6});
    tally.add(calls * (each % 16 / 4), {5.37, 5.51, 4.16, 4.39});
    tally.add(each % 4 != 0 ? calls : 0, {9.71, 9.49});
}

bool tallyCopy(Tally& tally, const Preparation& kernel) {
    using enum OpCode;
    const std::int64_t inputs = std::ssize(kernel.operands.inputs);
    switch (kernel.code()) {
        case RESHAPE:
        case SQUEEZE:
            tally.add(1, {176, 173, 176, 172});
            tallyMemcpy(tally, 1, bytesOf(kernel.out()));
            break;
        case EXPAND_DIMS:
            tally.add(1, {148, 144, 148, 148});
            tally.add(elementsOf(kernel.out()), {4, 3, 4, 3});
            break;
        case FILL:
            tally.add(1, {209, 219, 211, 220});
            tally.add(elementsOf(kernel.out()), {7, 3, 5, 3});
            break;
        case SLICE: tallySlice(tally, elementsBefore(kernel.out(), -1), elementsOf(kernel.out())); break;
        case STRIDED_SLICE: tallyStridedSlice(tally, kernel); break;
        case SPLIT:
        case SPLIT_V: tallySplitOperator(tally, kernel); break;
        case CONCATENATION:
            tallyJoin(tally, inputs, inputs * elementsBefore(kernel.out(), kernel.options().axis),
                      bytesOf(kernel.out()));
            break;
        case PAD:
        case PADV2: tallyPad(tally, kernel); break;
        case TRANSPOSE: tallyTranspose(tally, kernel); break;
        case GATHER: tallyGather(tally, kernel); break;
        case RESIZE_NEAREST_NEIGHBOR: tallyNearest(tally, kernel); break;
        case DYNAMIC_UPDATE_SLICE: tallyUpdate(tally, kernel); break;
        default: return false;
    }
    return true;
}

}  // namespace arenascope::tflm
