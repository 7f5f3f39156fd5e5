#include "core/planning/resource_variables.h"

#include <algorithm>
#include <set>

#include "core/ir/op_names.h"

namespace arenascope {

std::int64_t resourceVariablesOf(const Model& model) {
    std::int64_t handles = 0;
    for (const Graph& graph : model.graphs) {
        handles += std::ranges::count(graph.operators, OpCode::VAR_HANDLE, &Operator::code);
    }
    return handles;
}

std::int64_t resourceVariablesOf(const Schedule& schedule) {
    if (schedule.model) {
        return resourceVariablesOf(*schedule.model);
    }
    // An operator has a step for each place that calls its subgraph.
    std::set<std::pair<GraphIndex, OperatorIndex>> handles;
    for (const Step& step : schedule.steps) {
        if (step.type == opName(OpCode::VAR_HANDLE)) {
            handles.emplace(step.graph, step.op);
        }
    }
    return std::ssize(handles);
}

}  // namespace arenascope
