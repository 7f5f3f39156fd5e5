#pragma once

#include "core/rewrite/verify.h"

namespace arenascope {

/// One way to need less. Its size comes from really planning with it.
struct Remedy {
    std::string title;  ///< "Recompute 2 activations".
    std::string cost;   ///< "same result, 12 % more work".
    Bytes requiredBytes;
    bool estimated = false;
    bool fits = false;
    bool undecided =
        false;  ///< It is within the budget as far as its size is known, which is not far enough.
    bool stockRuntime = false;      ///< The runtime as it ships can use it.
    bool choosesOperators = false;  ///< It trains other operators than the given options do.
    PlanOptions options;
    /// What `arenascope optimize` would write, if the remedy is to run that. `options` then go with this
    /// model.
    ModelPtr rewritten;
    Agreement agreement = Agreement::Identical;  ///< Of the outputs of `rewritten` with the original's.
    std::string flags;  ///< The plan options that apply it; with `rewritten`, those to give to `optimize`.
};

/// What keeps the smallest plan that was found from being smaller.
struct Floor {
    PlanPtr plan;
    StepIndex step;
    std::vector<BufferId> buffers;  ///< Alive in that step, largest first.
    std::string explanation;        ///< A sentence that names the step and the largest buffers.
};

struct Remedies {
    PlanPtr plan;  ///< With the options as given.
    /// Those that fit come first, from the least to the most costly; then the others, smallest first. Empty
    /// if `plan` fits. Without a budget none fits, and these are simply the ways to need less.
    std::vector<Remedy> ranked;
    /// What a runtime that does not ship could reach, smallest first. These are no ways to fit.
    std::vector<Remedy> inTheory;
    std::optional<Floor> floor;  ///< If there is a budget, and this network fits it in no way.

    /// The sentence that goes before the floor's explanation.
    [[nodiscard]] std::string_view conclusion() const;
};

/// Plans many times, so keep it off the UI thread. When stopped, it gives what it has found.
Remedies findRemedies(const ModelPtr& model, const PlanOptions& options, const std::stop_token& stop = {});

/// Where a suggested command writes a rewrite of `model`: a name after its own, and that of none of `taken`.
Path smallerFileOf(const Path& model, ModelFormat format, const std::vector<Path>& taken = {});

/// The shell command that applies the remedy to that file.
std::string commandOf(const Remedy& remedy, const Path& model);

}  // namespace arenascope
