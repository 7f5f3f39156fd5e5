#pragma once

#include "core/ir/training_graph.h"
#include "core/planning/options/plan_options.h"
#include "core/planning/step.h"

namespace arenascope {

enum class Recomputed : std::int8_t {
    Never,
    Once,   ///< When the backward pass first needs it; it is then kept for as long as that does.
    Often,  ///< Whenever the backward pass needs it again, so that it never waits.
};

/// For each operator of the entry graph. Those past the end of the list are never recomputed.
using RecomputedOperators = IndexedVector<OperatorIndex, Recomputed>;
inline Recomputed stateIn(const RecomputedOperators& recomputed, OperatorIndex op) {
    return recomputed.has(op) ? recomputed[op] : Recomputed::Never;
}

/// What one step of a training pass reads or writes. The schedule makes its operands from these, and the
/// search for recomputation its live bytes, so a way to keep less is said only here.
struct AgendaUse {
    enum Kind : std::int8_t {
        Value,
        Gradient,
        Descent,    ///< The weight, which gets its gradient at once.
        Mask,       ///< Of the tensor that a ReLU made.
        Positions,  ///< Of the maxima that are this tensor.
    };
    static constexpr std::int32_t kinds = 5;

    Kind kind = Value;
    TensorIndex tensor;
    Port port = Port::Input;
    std::int32_t slot = 0;
    Access access = Access::Read;
};

/// A step after the loss.
struct AgendaItem {
    OperatorIndex op;
    bool isBackward = false;  ///< Otherwise the operator's forward runs again.
};

/// The smallest backward pass that trains the chosen operators.
class TrainingAgenda {
public:
    /// Refuses what our kernels cannot train.
    TrainingAgenda(const Model& model, const PlanOptions& options);

    /// Each recomputation comes just before the step that needs it.
    [[nodiscard]] std::vector<AgendaItem> itemsWith(const RecomputedOperators& recomputed) const;
    [[nodiscard]] Bytes sizeOf(const AgendaUse& use) const;

    struct Uses {
        std::vector<AgendaUse> forward;
        std::vector<AgendaUse> notes;  ///< What the first forward step also writes, for the backward step.
        std::vector<AgendaUse> backward;
    };

    /// What is recomputed often keeps its ReLU's mask, so that it need not be there for its own backward
    /// step.
    [[nodiscard]] const Uses& usesOf(OperatorIndex op, Recomputed state) const {
        return state == Recomputed::Often ? maskedUses_[op] : uses[op];
    }

    TrainingGraph training;
    IndexedVector<OperatorIndex, Uses> uses;  ///< The loss's one step is its `backward`.
    /// In a generated program the operators before this one stream, so none of them is recomputed.
    OperatorIndex firstWhole{0};

private:
    void addBackwardUses(const BackwardOperator& backward, bool mayDescend,
                         IndexedVector<TensorIndex, bool>& hasGradient);

    IndexedVector<OperatorIndex, Uses> maskedUses_;
};

/// The first operator that the backward pass reaches.
OperatorIndex firstTrainedOf(const TrainingGraph& training);

}  // namespace arenascope
