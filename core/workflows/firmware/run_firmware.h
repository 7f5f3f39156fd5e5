#pragma once

#include "core/execution/execution.h"
#include "core/planning/firmware/firmware.h"

namespace arenascope {

/// Runs a firmware's models in turn. If they share an arena, all their heads lie in the same bytes.
class FirmwareRun {
public:
    /// The firmware must outlive the run. With `options.check`, each of several models also runs in bytes of
    /// its own.
    FirmwareRun(const Firmware& firmware, ExecutionOptions options);

    [[nodiscard]] const Execution& executionOf(std::size_t model) const { return inTurn_[model]; }

    /// The bytes are written into the arena just before each run of that model.
    void setInput(std::size_t model, std::size_t index, ConstData data);

    /// Runs each model once. Whether one damages another's state shows only in a second round.
    void runRound(const std::function<void(const Execution&, BufferId)>& onResult = {});

    /// As they were copied out before the next model ran.
    [[nodiscard]] const std::vector<Array>& outputsOf(std::size_t model) const { return outputs_[model]; }

    /// With `check`: reads of wrong bytes, lost state, and outputs that differ from those of the model alone.
    [[nodiscard]] const std::vector<std::string>& faults() const { return faults_; }

private:
    void checkState(std::size_t model);
    void checkRun(std::size_t model);

    const Firmware& firmware_;

    std::vector<std::byte> head_;
    std::vector<Execution> inTurn_;
    std::vector<Execution> alone_;
    std::vector<std::vector<Array>> outputs_;
    std::vector<std::string> faults_;
};

}  // namespace arenascope
