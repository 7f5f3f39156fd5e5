#include "core/rewrite/tile/call_instructions.h"

#include "core/planning/runtimes/tflm/instructions/copies.h"
#include "core/planning/runtimes/tflm/instructions/operator_instructions.h"

namespace arenascope::tiling {
namespace {

/// A firmware with assertions takes eight times our estimate for each element of a SLICE, and no more for the
/// other copies. We cannot know the build, so the search goes by a figure between the two.
constexpr std::int64_t weightOfSlicedElement = 3;

std::int64_t pixelsIn(const Piece& piece) {
    return std::int64_t{piece.rows.count()} * piece.width;
}

tflm::Tally tallyFor(const Network& network, const Piece& piece) {
    return {network.timedDevice.simd, Bytes(network.images[piece.tensor].elementBytes)};
}

std::int64_t instructionsOfSlice(const Network& network, const Piece& part) {
    tflm::Tally tally = tallyFor(network, part);
    tflm::tallySlice(tally, pixelsIn(part), weightOfSlicedElement * pixelsIn(part) * part.channels.count());
    return tally.total();
}

std::int64_t instructionsOfSplit(const Network& network, const Piece& whole, std::int64_t outputs) {
    tflm::Tally tally = tallyFor(network, whole);
    tflm::tallySplit(tally, outputs, outputs, pixelsIn(whole) * whole.channels.count());
    return tally.total();
}

}  // namespace

std::int64_t instructionsOfOperator(const Network& network, const Operands& operands) {
    if (const auto estimate = tflm::instructionsOf(operands, network.timedDevice)) {
        return *estimate;
    }
    constexpr std::int64_t guessForMultiplyAdd = 3;
    const OperatorRule* rule = ruleFor(operands.op->code);
    return rule != nullptr && rule->multiplyAdds != nullptr
               ? guessForMultiplyAdd * rule->multiplyAdds(operands)
               : 0;
}

std::int64_t instructionsOfCopy(const Network& network, const StripGraph& graph, const Call& call) {
    const Piece& made = graph.resultOf(call);
    if (call.kind == Call::Slice) {
        return instructionsOfSlice(network, made);
    }
    if (call.kind == Call::Split) {
        return instructionsOfSplit(network, graph.pieces[graph.inputsOf(call)[0]], call.outputs.count());
    }
    const std::int64_t parts = call.inputs.count();
    tflm::Tally tally = tallyFor(network, made);
    tflm::tallyJoin(tally, parts, parts * (call.kind == Call::JoinRows ? 1 : pixelsIn(made)),
                    Bytes(made.rowBytes * made.rows.count()));
    return tally.total();
}

std::int64_t gainOfSplit(const Network& network, const Piece& whole, const Piece& part) {
    constexpr std::int64_t mostOutputs = 3;
    return instructionsOfSlice(network, part) - instructionsOfSplit(network, whole, mostOutputs);
}

}  // namespace arenascope::tiling
