#include "core/model_file/stored_tensors.h"

#include <model_generated.h>

namespace arenascope {

StoredFields storedFieldsOf(const Model& model, GraphIndex graph, TensorIndex tensor) {
    if (model.package && graph != mainGraph && !model.imagined) {
        const auto& [member, first] = model.package->memberWith(graph);
        return storedFieldsOf(*member, GraphIndex(graph.value - first.value), tensor);
    }
    if (model.file.bytes.empty() || model.imagined) {
        return {};
    }
    const auto elementAt = [](const auto* tables, std::int32_t index) {
        const auto position = static_cast<flatbuffers::uoffset_t>(index);
        return tables != nullptr && position < tables->size() ? tables->Get(position) : nullptr;
    };
    const auto* storedGraph = elementAt(schema::GetModel(model.file.bytes.data())->graphs(), graph.value);
    const auto* stored = storedGraph != nullptr ? elementAt(storedGraph->tensors(), tensor.value) : nullptr;
    if (stored == nullptr) {
        return {};
    }
    return {.hasName = stored->name() != nullptr,
            .hasQuantizationTable = stored->quantization() != nullptr,
            .hasEmptySignature = stored->signature() != nullptr && stored->signature()->size() == 0};
}

}  // namespace arenascope
