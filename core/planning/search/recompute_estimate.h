#pragma once

#include "core/planning/runtimes/ideal/backward_agenda.h"

namespace arenascope {

/// Tells the live bytes of a training pass from the operators that it recomputes, much faster than a schedule
/// would. It leaves out what lives throughout, such as the weights.
class RecomputeEstimate {
public:
    /// With `gradientsAreHeld`, the weights' gradients are among what lives throughout.
    RecomputeEstimate(const TrainingGraph& training, bool gradientsAreHeld);

    struct Score {
        Bytes peak;
        /// A sum over the steps, in which those near the peak weigh the most. Unlike the peak, it falls when
        /// a change lowers only one of two equally high steps.
        double pressure = 0;
        double extraWork = 0;
    };

    [[nodiscard]] Score scoreOf(const RecomputedOperators& recomputed) const;

    [[nodiscard]] Bytes resultBytes(OperatorIndex op) const { return operators_[op].made; }
    [[nodiscard]] double work(OperatorIndex op) const { return operators_[op].work; }

private:
    struct OperatorFacts {
        Bytes made;
        double work = 0;
        bool inPlace = false;
        Bytes gradientsBefore;  ///< Live as its backward is about to run.
        Bytes gradientsDuring;
    };

    void addGradients(bool gradientsAreHeld);

    const TrainingGraph& training_;
    IndexedVector<TensorIndex, Bytes> sizes_;  ///< 0 for constants.
    IndexedVector<OperatorIndex, OperatorFacts> operators_;
};

}  // namespace arenascope
