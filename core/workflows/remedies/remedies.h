#pragma once

#include "core/planning/firmware/firmware.h"
#include "core/rewrite/rewrite.h"

namespace arenascope {

/// A run of `arenascope optimize` on one of a firmware's models.
struct RewriteStep {
    std::size_t model = 0;
    Passes passes;
    PlanOptions options;  ///< With these, the search gives this rewrite.
    Rewrite rewrite;
};

/// One way to need less. Its size comes from really planning with it.
struct Remedy {
    std::string title;  ///< "Recompute 2 activations".
    Sentence cost;      ///< "same result, 12 % more work".
    Bytes requiredBytes;
    Certainty certainty = Certainty::Exact;
    bool fits = false;
    bool undecided =
        false;  ///< It is within the budget as far as its size is known, which is not far enough.
    bool stockRuntime = false;      ///< The runtime as it ships can use it.
    bool choosesOperators = false;  ///< It trains other operators than the given options do.
    PlanOptions options;            ///< To plan with, after any rewrites.
    std::vector<RewriteStep> rewrites;
    std::vector<std::size_t> order;  ///< In which to allocate the models, if that is not the given one.
};

/// What keeps the smallest plan that was found from being smaller.
struct Floor {
    PlanPtr plan;
    StepIndex step;
    std::vector<BufferId> buffers;  ///< Alive in that step, largest first.
    std::string explanation;        ///< A sentence that names the step and the largest buffers.
};

/// The longest context, or the largest open dimension, that fits the budget.
struct LongestInput {
    std::int32_t length = 0;
    PlanPtr plan;
    Sentence text;
};

struct Remedies {
    FirmwarePtr given;  ///< With the options as given. Null if nothing was searched.
    /// Those that fit come first, from the least to the most costly; then the others, smallest first. If
    /// `given` fits, they are only those that bring it into a faster bank. Without a budget none fits, and
    /// these are simply the ways to need less.
    std::vector<Remedy> ranked;
    /// What a runtime that does not ship could reach, smallest first. These are no ways to fit.
    std::vector<Remedy> inTheory;
    std::optional<Floor> floor;  ///< If there is a budget, and this network fits it in no way.
    std::optional<LongestInput> longest;

    /// The sentence that goes before the floor's explanation.
    [[nodiscard]] std::string_view conclusion() const;
};

/// Plans many times, so keep it off the UI thread. When stopped, it gives what it has found.
Remedies findRemedies(const std::vector<ModelPtr>& models, const PlanOptions& options,
                      const std::stop_token& stop = {});

}  // namespace arenascope
