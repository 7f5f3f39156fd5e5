#pragma once

#include "core/model_file/model_edit.h"
#include "core/rewrite/tile/strip_graph.h"

namespace arenascope::tiling {

/// The values of a constant that a call takes besides its pieces and weights, such as a slice's start.
struct Parameter {
    std::int32_t slot = 0;
    std::int32_t count = 0;  ///< 0 for a scalar, and 8 for the two columns of a PAD.
    std::array<std::int32_t, 8> values{};
};

struct Parameters {
    std::size_t count = 0;
    std::array<Parameter, 2> list;

    [[nodiscard]] auto begin() const { return list.begin(); }
    [[nodiscard]] auto end() const { return list.begin() + static_cast<std::ptrdiff_t>(count); }
};

Parameters parametersOf(const Network& network, const StripGraph& graph, const Call& call);

/// The call computes only some of its layer's channels, and so has weights of its own.
bool computesGroup(const Network& network, const StripGraph& graph, const Call& call);

/// Adds the calls of a strip graph to a model edit as operators.
class CallWriter {
public:
    CallWriter(const Network& network, ModelEdit& edit) : network_(network), edit_(edit) {}

    /// `tensors` has the tensor of each piece. Those that are missing are added.
    OperatorIndex write(const StripGraph& graph, const Call& call,
                        IndexedVector<PieceIndex, TensorIndex>& tensors);

private:
    TensorIndex tensorFor(const Piece& piece);
    TensorIndex weightsOfGroup(TensorIndex weights, std::int32_t axis, Range channels);
    Operator layerOperator(const StripGraph& graph, const Call& call, std::span<const TensorIndex> inputs);

    const Network& network_;
    ModelEdit& edit_;
    std::map<std::tuple<TensorIndex, std::int32_t, Range>, TensorIndex> groupWeights_;
};

}  // namespace arenascope::tiling
