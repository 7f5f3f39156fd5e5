#include "core/ir/unnamed_tensor.h"

#include <model_generated.h>

namespace arenascope {

std::optional<std::pair<GraphIndex, TensorIndex>> firstUnnamedTensor(const Model& model) {
    if (model.file.bytes.empty()) {
        return std::nullopt;
    }
    const auto& graphs = *schema::GetModel(model.file.bytes.data())->graphs();
    for (flatbuffers::uoffset_t graph = 0; graph < graphs.size(); ++graph) {
        const auto* tensors = graphs[graph]->tensors();
        for (flatbuffers::uoffset_t tensor = 0; tensors != nullptr && tensor < tensors->size(); ++tensor) {
            if (tensors->Get(tensor)->name() == nullptr) {
                return std::pair(GraphIndex(graph), TensorIndex(tensor));
            }
        }
    }
    return std::nullopt;
}

}  // namespace arenascope
