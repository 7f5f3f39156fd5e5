#include "core/model_file/offline_plan.h"

#include <algorithm>
#include <utility>

namespace arenascope {

namespace {

/// Two words that TFLite Micro ignores, and the number of offsets that follow.
constexpr std::size_t offlineHeaderWords = 3;

}  // namespace

std::string encodedOfflinePlan(std::size_t graphs, const std::vector<std::int32_t>& offsets) {
    std::vector<std::int32_t> words{0, static_cast<std::int32_t>(graphs),
                                    static_cast<std::int32_t>(offsets.size())};
    std::ranges::copy(offsets, std::back_inserter(words));
    return std::string(asText(std::as_bytes(std::span(words))));
}

std::optional<std::vector<std::int32_t>> offlineOffsetsOf(const Model& model) {
    const auto entry = model.metadata.find(offlinePlanName);
    if (entry == model.metadata.end()) {
        return std::vector<std::int32_t>();
    }
    std::size_t tensors = 0;
    for (const Graph& graph : model.graphs) {
        tensors += graph.tensors.size();
    }
    std::vector<std::int32_t> words(entry->second.size() / sizeof(std::int32_t));
    std::ranges::copy(entry->second.first(words.size() * sizeof(std::int32_t)),
                      std::as_writable_bytes(std::span(words)).begin());
    if (words.size() < offlineHeaderWords + tensors ||
        std::cmp_not_equal(words[offlineHeaderWords - 1], tensors)) {
        return std::nullopt;
    }
    return std::vector(words.begin() + offlineHeaderWords, words.end());
}

}  // namespace arenascope
