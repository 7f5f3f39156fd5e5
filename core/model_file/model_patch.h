#pragma once

#include "core/ir/model.h"

namespace arenascope {

/// Changes to a model's file. The spans must live until the patch is applied.
struct ModelPatch {
    /// New values of the same size. Another tensor that shares the old bytes keeps the old values.
    std::map<std::pair<GraphIndex, TensorIndex>, ConstData> constants;
    /// All operators of a graph, by their old indexes, in their new order.
    std::map<GraphIndex, std::vector<OperatorIndex>> orders;
    /// Entries to add or to replace.
    std::map<std::string, ConstData> metadata;
};

/// The bytes of the model's file with the patch applied. The original's bytes are kept and only overwritten
/// or added to, so tensor indexes and fields that we know nothing of survive.
std::string patchedFile(const Model& model, const ModelPatch& patch);

}  // namespace arenascope
