#include "core/simplify/simplify.h"

#include "core/base/text.h"
#include "core/ir/shape_inference.h"
#include "core/simplify/simplifications.h"

namespace arenascope {

namespace {

/// Those that nothing calls any more. TFLite Micro would still prepare them, and give them memory.
void removeUncalled(ModelEdit& edit, const Model& model, std::set<GraphIndex> candidates) {
    for (const Signature& signature : model.signatures) {
        candidates.erase(signature.graph);
    }
    candidates.erase(mainGraph);
    for (std::size_t before = 0; std::exchange(before, candidates.size()) != candidates.size();) {
        for (const GraphIndex graph : model.graphs.indexes()) {
            edit.select(graph);
            for (const OperatorIndex op :
                 candidates.contains(graph) ? std::vector<OperatorIndex>() : edit.order()) {
                std::ranges::for_each(edit[op].children(),
                                      [&](GraphIndex child) { candidates.erase(child); });
            }
        }
    }
    for (const GraphIndex graph : candidates) {
        edit.removeGraph(graph);
    }
}

}  // namespace

Simplified simplified(const ModelPtr& model, bool fixesShapes) {
    const auto shaped = std::make_shared<const Model>(inferShapes(*model, mainGraph, {}));
    ModelEdit edit(shaped);
    std::set<GraphIndex> inlined;
    const std::int64_t composites = inlineComposites(edit, *shaped, inlined);
    const std::int64_t folded = foldConstants(edit, fixesShapes);
    const std::int64_t upsamplings = fixesShapes ? replaceTileUpsampling(edit) : 0;
    const std::int64_t transposes = cancelTransposes(edit, fixesShapes);
    if (transposes > 0) {
        foldConstants(edit, fixesShapes);  // The constants that were turned with their operators.
    }

    Simplified result{model};
    const auto tell = [&](std::int64_t count, std::string_view verb, std::string_view noun,
                          std::string_view rest = {}) {
        if (count > 0) {
            result.changes.push_back(fmt::format("{} {}{}.", verb, counted(count, noun), rest));
        }
    };
    tell(composites, "Inlined", "composite");
    tell(folded, "Folded", "operator", " on constants");
    tell(upsamplings, "Replaced", "upsampling", " by TILE with RESIZE_NEAREST_NEIGHBOR");
    tell(transposes, "Removed", "TRANSPOSE");
    if (!result.changes.empty()) {
        edit.removeUnusedTensors();
        removeUncalled(edit, *shaped, inlined);
        result.model = edit.apply();
    }
    return result;
}

}  // namespace arenascope
