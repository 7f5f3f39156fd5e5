#pragma once

#include "core/planning/runtimes/ideal/training_agenda.h"

namespace arenascope {

/// The live bytes of an agenda's steps, without the cost of a schedule. It leaves out what lives throughout,
/// such as the weights.
class AgendaScorer {
public:
    /// With `gradientsAreHeld`, the weights' gradients are among what lives throughout.
    AgendaScorer(const TrainingAgenda& agenda, bool gradientsAreHeld);

    struct Score {
        Bytes peak;
        /// A sum over the steps, in which those near the peak weigh the most. Unlike the peak, it falls when
        /// a change lowers only one of two equally high steps.
        double pressure = 0;
        double extraWork = 0;
        std::int64_t steps = 0;
    };
    [[nodiscard]] Score scoreOf(const RecomputedOperators& recomputed) const;
    [[nodiscard]] Bytes resultBytes(OperatorIndex op) const;
    [[nodiscard]] double work(OperatorIndex op) const { return operators_[op].work; }

private:
    struct Touch {
        std::size_t held = 0;  ///< A number for the tensor and the kind of use.
        Bytes size;
        bool isMade = false;
        bool mayBeTaken = false;  ///< If it dies in the step, a result of its size may take its bytes.
    };
    struct OperatorSteps {
        std::array<std::vector<Touch>, 2> first;  ///< The second of each is for one that is recomputed often.
        std::vector<Touch> again;
        std::array<std::vector<Touch>, 2> backward;
        double work = 0;
    };

    const TrainingAgenda& agenda_;
    IndexedVector<OperatorIndex, OperatorSteps> operators_;
};

}  // namespace arenascope
