#pragma once

#include "core/execution/run_state.h"

namespace arenascope {

/// The same values on every platform. Integers without quantisation are 0 or 1, since they are often indexes.
Array seededValues(const Tensor& tensor, std::uint32_t seed);

/// Holds a run's inputs and targets, and hands each pass its share of the samples.
class BatchFeed {
public:
    explicit BatchFeed(RunState& state);

    /// For the whole batch. The position after the last input is the target's.
    [[nodiscard]] Tensor describe(std::size_t position) const;
    [[nodiscard]] std::size_t targetPosition() const { return entry_.inputs.size(); }
    void set(std::size_t position, ConstData data);

    /// What has been set, or else seeded values.
    ConstData valuesOf(std::size_t position);
    /// `share` counts the passes that have taken samples in this run.
    void fill(std::size_t position, BufferId buffer, std::int32_t share, StepIndex step);

private:
    [[nodiscard]] const Tensor& tensorOfOnePass(std::size_t position) const;

    RunState& state_;
    const Graph& entry_;
    std::int32_t shares_ = 0;
    std::vector<std::optional<std::vector<std::byte>>> given_;
};

}  // namespace arenascope
