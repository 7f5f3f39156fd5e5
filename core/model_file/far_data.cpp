#include "core/model_file/far_data.h"

#include <map>

namespace arenascope {

void shiftFarData(FlatBytes& model, FlatBytes::Position shift) {
    constexpr int modelGraphs = 2;
    constexpr int modelBuffers = 4;
    constexpr int graphOperators = 3;
    constexpr int bufferDistance = 1;
    constexpr int optionsDistance = 9;
    // Tables may be shared, so each distance is collected before any is changed. 0 and 1 mean none.
    std::map<FlatBytes::Position, std::uint64_t> distances;
    const auto collect = [&](const std::vector<FlatBytes::Position>& tables, int field) {
        for (const FlatBytes::Position table : tables) {
            if (const auto at = model.field(table, field); at && model.get<std::uint64_t>(*at) > 1) {
                distances[*at] = model.get<std::uint64_t>(*at);
            }
        }
    };
    collect(model.tables(model.root(), modelBuffers), bufferDistance);
    for (const FlatBytes::Position graph : model.tables(model.root(), modelGraphs)) {
        collect(model.tables(graph, graphOperators), optionsDistance);
    }
    for (const auto& [at, distance] : distances) {
        model.set<std::uint64_t>(at, distance + shift);
    }
}

}  // namespace arenascope
