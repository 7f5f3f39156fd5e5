#pragma once

#include "core/ir/model.h"
#include "core/planning/options/plan_options.h"

namespace arenascope {

/// The scratch that the user adds to a model's operators with --scratch.
class UserScratch {
public:
    /// Refuses a key that matches no operator.
    UserScratch(const Model& model, const PlanOptions& options);

    /// By the operator's index in the entry graph, else by its type. It may be 0.
    [[nodiscard]] std::optional<Bytes> givenFor(GraphIndex graph, OperatorIndex op) const;

private:
    const Model* model_;
    GraphIndex entry_;
    std::map<std::string, Bytes> byKey_;  ///< The keys are in lower case.
};

}  // namespace arenascope
