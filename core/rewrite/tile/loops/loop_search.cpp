#include "core/rewrite/tile/loops/loop_search.h"

#include "core/planning/runtimes/runtimes.h"
#include "core/planning/runtimes/tflm/fault_baseline.h"
#include "core/planning/search/plan_model.h"
#include "core/rewrite/place/offline_placement.h"
#include "core/rewrite/tile/loops/loop_writer.h"

namespace arenascope {
namespace {

using tiling::LayerIndex;
using tiling::LoopSection;
using tiling::Network;

/// The first rounds of a longer section add too much work.
constexpr std::int32_t mostLoopLayers = 24;
constexpr std::size_t mostLoopsMade = 6;

/// About what the body's own operators and loop values add to the tail for each layer.
constexpr std::int64_t tailOfLoopLayer = 500;

/// The bytes alive while each layer runs, in the file's order.
IndexedVector<LayerIndex, std::int64_t> liveBytesOfLayers(const Network& network) {
    IndexedVector<LayerIndex, std::int64_t> live(network.layers.size());
    for (const tiling::Image& image : network.images) {
        const LayerIndex last = image.isOutput          ? live.nextIndex() - 1
                                : image.readers.empty() ? image.producer
                                                        : image.readers.back();
        for (LayerIndex layer = std::max(image.producer, LayerIndex(0)); layer <= last; layer = layer + 1) {
            live[layer] += image.bytes;
        }
    }
    return live;
}

/// Only good enough to choose which loops to make.
std::int64_t estimatedArena(const Network& network, const LoopSection& section,
                            const IndexedVector<LayerIndex, std::int64_t>& live) {
    std::int64_t halos = 0;
    std::int64_t widest = 0;
    for (const auto& [tensor, flow] : section.flows) {
        const std::int64_t row = network.images[tensor].bytes / network.images[tensor].height;
        halos += row * flow.halo;
        widest = std::max(widest, row * (flow.fresh.count() + flow.halo));
    }
    const std::int64_t waiting =
        live[section.first] - network.images[network.layers[section.first].outputs.front()].bytes;
    std::int64_t peak = waiting + network.images[section.result].bytes + halos + 3 * widest;
    for (const LayerIndex layer : live.indexes()) {
        peak = layer < section.first || layer > section.last ? std::max(peak, live[layer]) : peak;
    }
    return peak + tailOfLoopLayer * std::ssize(section.flows);
}

std::vector<LoopSection> promisingLoops(const Network& network, double mostExtraWork) {
    const auto live = liveBytesOfLayers(network);
    const LayerIndex peak(std::ranges::max_element(live) - live.begin());
    std::multimap<std::int64_t, LoopSection> found;
    for (LayerIndex first = std::max(peak - mostLoopLayers, LayerIndex(0)); first <= peak;
         first = first + 1) {
        for (LayerIndex last = peak; live.has(last) && last < first + mostLoopLayers; last = last + 1) {
            for (const std::int32_t rows : {1, 2, 4}) {
                const std::optional<LoopSection> section = tiling::loopSectionOf(network, first, last, rows);
                if (section && static_cast<double>(section->extraMultiplyAdds) <=
                                   mostExtraWork * static_cast<double>(network.multiplyAdds)) {
                    found.emplace(estimatedArena(network, *section, live), *section);
                }
            }
        }
    }
    std::vector<LoopSection> sections;
    for (const auto& [estimate, section] : found) {
        if (estimate < live[peak] && sections.size() < mostLoopsMade) {
            sections.push_back(section);
        }
    }
    return sections;
}

}  // namespace

std::vector<TiledModel> searchLoops(const Schedule& schedule, const TilingRules& rules,
                                    const std::stop_token& stop) {
    const Model& model = *schedule.model;
    // --scratch and compression tables name the operators and tensors of the main graph.
    if (model.graphs.size() > 1 || model.graphs[mainGraph].operators.empty() ||
        !schedule.options.runtime.scratch.empty() ||
        std::ranges::any_of(model.graphs[mainGraph].tensors,
                            [](const Tensor& tensor) { return tensor.lookupTable.has_value(); })) {
        return {};
    }
    const Network network(schedule);
    std::vector<TiledModel> models;
    const tflm::FaultBaseline faults(model, schedule.options.device.sdk);
    for (const LoopSection& section : promisingLoops(network, rules.mostExtraWork)) {
        const ModelPtr looped = tiling::modelWithLoop(network, section);
        if (stop.stop_requested() || looped->fileBytes() > model.fileBytes() + rules.mostAddedFlash) {
            continue;
        }
        ModelEdit edit(looped);
        addOfflinePlan(edit, plainSchedule(*looped, schedule.options), {rules.overlap, rules.keepInput},
                       stop);
        if (ModelPtr planned = edit.apply(); !faults.isWorsenedBy(*planned)) {
            models.push_back({.model = std::move(planned), .rounds = section.rounds});
        }
    }
    return models;
}

}  // namespace arenascope
