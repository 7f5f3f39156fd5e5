#pragma once

#include "core/workflows/remedies/remedies.h"

namespace arenascope {

/// What a remedy asks of its user, from the least to the most.
enum class Sacrifice : std::int8_t {
    Nothing,
    Care,
    Work,
    AnotherRuntime,
    Throughput,
    Convergence,
    Weights,
    Conversion,
    Retraining
};

struct Proposal {
    std::string title;
    Sentence cost;
    Sacrifice sacrifice = Sacrifice::Nothing;
    double share = 0;  ///< Among equal sacrifices, how much of it.
    bool choosesOperators = false;
};

/// Plans what is proposed, and keeps what is sound and helps.
class RemedyList {
public:
    RemedyList(std::vector<ModelPtr> models, Firmware given, std::stop_token stop);

    [[nodiscard]] const std::vector<ModelPtr>& models() const { return models_; }
    [[nodiscard]] const Firmware& given() const { return *given_; }
    [[nodiscard]] const PlanOptions& options() const { return given_->options; }
    [[nodiscard]] const std::stop_token& stop() const { return stop_; }

    // The next three are for a firmware of one.
    [[nodiscard]] const ModelPtr& model() const { return models_.front(); }
    /// Null if the options are ruled out, or the search has been stopped.
    [[nodiscard]] PlanPtr plan(const PlanOptions& options) const;

    /// Of `count` options that need more and more, the plan of the last that fits, or else of the first.
    [[nodiscard]] PlanPtr lastThatFits(std::size_t count,
                                       const std::function<PlanOptions(std::size_t)>& optionsAt) const;

    /// Gives the remedy, until the next call; null if the firmware has errors or does not help.
    Remedy* offer(const Proposal& proposal, const Firmware& firmware);
    /// The plan may be null.
    void offer(const Proposal& proposal, const PlanPtr& plan);
    /// Plans all the models with these options. Gives that firmware, or null as `plan` does.
    FirmwarePtr offer(const Proposal& proposal, const PlanOptions& options);

    /// Whether a remedy fits without a change of runtime.
    [[nodiscard]] bool fitsOnSameRuntime() const;

    Remedies finish() &&;

private:
    /// A yardstick is of use only to someone who is studying it already.
    [[nodiscard]] bool isUsable(const PlanOptions& proposed) const;

    struct Entry {
        Proposal proposal;
        Remedy remedy;
    };

    std::vector<ModelPtr> models_;
    FirmwarePtr given_;
    std::stop_token stop_;
    std::vector<Entry> entries_;
    Firmware smallest_;
    std::string smallestTitle_;
};

/// The plan with the largest multiple of `step` below `limit` that fits; null if there is none. Where a value
/// is ruled out, as when the halves of a U-Net no longer match, `planWith` gives null and a lower one is
/// tried.
PlanPtr lastMultipleThatFits(std::int32_t step, std::int32_t limit,
                             const std::function<PlanPtr(std::int32_t)>& planWith);

/// For a model with a key-value cache or an open dimension. It is also offered, if the given plan does not
/// fit.
std::optional<LongestInput> proposeLongestInput(RemedyList& list);

void proposeRewrites(RemedyList& list);
void proposeTrainingRemedies(RemedyList& list);
void proposeNetworkChanges(RemedyList& list);

/// The distances are those of the device's kernels, or of the reference kernels if no device is named.
Sentence costOfOverlaps(const PlanOptions& options);

}  // namespace arenascope
