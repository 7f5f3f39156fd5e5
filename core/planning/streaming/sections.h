#pragma once

#include <functional>
#include <stop_token>

#include "core/planning/streaming/row_problem.h"

namespace arenascope {

/// The orders that cut the layers into sections. Each section runs to its end before the next begins. Its
/// last layers make a few rows at a time, and pull from the others just what they need.
class Sections {
public:
    /// `onProgress` gets the share that is done. Once stopped, it tries only sections of one layer.
    Sections(const RowProblem& problem, const std::stop_token& stop,
             const std::function<void(double)>& onProgress);

    [[nodiscard]] Bytes leastPeak() const;
    /// `room` is at least `leastPeak()`.
    [[nodiscard]] RowOrder fastestIn(Bytes room) const;

private:
    struct Section {
        IndexRange<LayerIndex> layers;
        std::int32_t unitsInCall = 1;
        Bytes peak;
        std::int64_t instructions = 0;
    };

    const RowProblem& problem_;
    std::vector<Section> sections_;  ///< By their first layer.
};

}  // namespace arenascope
