#pragma once

#include "core/rewrite/verify.h"

namespace arenascope {

struct Optimization {
    PlanPtr before;
    PlanPtr after;   ///< What the stock runtime makes of `model`.
    ModelPtr model;  ///< Read back from the new bytes. The original itself if nothing is gained.
    std::int64_t movedOperators = 0;
    bool addsOfflinePlan = false;
    /// The user asked for it, or the original's offline plan kept them and firmware may rely on that.
    bool keepsInputs = false;
    /// The file had one, which holds only for the old order, and which the runtime does not read.
    bool dropsOfflinePlan = false;
    /// A custom operator may rely on its offline plan, so nothing was tried.
    bool boundToItsOffsets = false;
    Agreement agreement = Agreement::Identical;  ///< What the rewrite promises of the outputs.
    Verification verification;                   ///< Empty if the model is unchanged.
    /// Sentences on the devices where the new model goes wrong, or needs more than the original.
    std::vector<std::string> warnings;

    [[nodiscard]] bool changesModel() const { return after != before; }
};

/// The same model in a smaller arena on the unmodified runtime and the options' device: its operators
/// reordered and, where the runtime reads one, with an offline plan, which --overlap and --keep-input then
/// apply to. It needs more than the original only to keep the inputs, or where the original's own plan has a
/// fault. With no device named, the result is right on every device. The new model is verified by running it.
Optimization optimizeModel(const ModelPtr& model, const PlanOptions& options,
                           const std::stop_token& stop = {});

/// The search alone, without the run and the warnings: for listing what could be gained. Whoever hands its
/// model to a user must call `verifyRewrite` first.
Optimization searchOptimization(const ModelPtr& model, const PlanOptions& options,
                                const std::stop_token& stop = {});

/// Runs a search's result against the original `model`, and adds the warnings.
Optimization verifiedOptimization(const ModelPtr& model, const PlanOptions& options, Optimization result,
                                  const std::stop_token& stop = {});

/// Reports name the model that they are about, and a rewrite's figures do not hold for the original file.
std::string nameOfRewrite(const Path& original);

}  // namespace arenascope
