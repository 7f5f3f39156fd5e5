#include "core/planning/runtimes/user_scratch.h"

#include <set>

#include "core/base/error.h"
#include "core/base/limits.h"

namespace arenascope {

UserScratch::UserScratch(const Model& model, const PlanOptions& options)
    : model_(&model), entry_(entryGraph(model, options.shapes.signature)) {
    if (options.runtime.scratch.empty()) {
        return;
    }
    std::set<std::string> known;
    for (const Graph& graph : model.graphs) {
        for (const Operator& op : graph.operators) {
            known.insert(lowerCase(op.typeName()));
        }
    }
    const auto& operators = model.graphs[entry_].operators;
    for (const OperatorIndex op : operators.indexes()) {
        known.insert(std::to_string(op.value));
    }
    for (const auto& [key, size] : options.runtime.scratch) {
        const std::string word = lowerCase(trimmed(key));
        require(known.contains(word),
                "{}: {} matches no operator; give an index below {} or a type that the model has", model.name,
                mention("scratch", key), operators.size());
        require(size <= limits::bufferSize, "{} asks for {}, more than the limit of {}",
                mention("scratch", key), exactSize(size), exactSize(limits::bufferSize));
        byKey_[word] = size;
    }
}

std::optional<Bytes> UserScratch::givenFor(GraphIndex graph, OperatorIndex op) const {
    if (byKey_.empty()) {
        return std::nullopt;
    }
    auto entry = graph == entry_ ? byKey_.find(std::to_string(op.value)) : byKey_.end();
    if (entry == byKey_.end()) {
        entry = byKey_.find(lowerCase(model_->graphs[graph].operators[op].typeName()));
    }
    return entry == byKey_.end() ? std::nullopt : std::optional(entry->second);
}

}  // namespace arenascope
