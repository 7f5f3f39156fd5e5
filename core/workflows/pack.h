#pragma once

#include "core/formats/buffer_csv.h"

namespace arenascope {

struct PackOptions {
    Planner planner = Planner::Optimal;
    std::optional<Bytes> capacity;
    std::optional<double> timeLimit;
};

struct Packing {
    Problem problem;
    IndexedVector<ItemIndex, Bytes> offsets;
    Bytes height;
    Bytes lowerBound;
    Bytes provedBound;            ///< At least the lower bound.
    bool plannerFinished = true;  ///< If not, the offsets are those of a quick pass of the optimal planner.

    [[nodiscard]] double percentAboveBound() const;
};

/// Places a list of buffers, and checks the result. When it is stopped, it gives the best that it has.
Packing packBuffers(const BufferCsv& buffers, const PackOptions& options,
                    const std::function<void(std::string)>& onProgress, const std::stop_token& stop);

}  // namespace arenascope
