#include "core/rewrite/tile/loops/loop_section.h"

namespace arenascope::tiling {
namespace {

/// Rows outside the image hold arbitrary values, so a layer that fails on some values is left out.
bool canLoop(const Network& network, const Layer& layer) {
    const Graph& graph = network.graph();
    // TFLite Micro's GATHER takes no other types.
    const auto canGather = [&](TensorIndex tensor) {
        return graph.tensors[tensor].type == ElementType::Int8 ||
               graph.tensors[tensor].type == ElementType::Float32;
    };
    if ((layer.kind != RowReach::Windowed && layer.kind != RowReach::RowWise) ||
        ruleFor(graph.operators[layer.op].code)->failsOnSomeValues || !canGather(layer.outputs.front()) ||
        !std::ranges::all_of(layer.inputs, [&](const Layer::Input& input) {
            return input.byRows && canGather(input.tensor);
        })) {
        return false;
    }
    const Range all = layer.window.rowsRead({0, network.images[layer.outputs.front()].height});
    const bool hasBorder = all.begin < 0 || all.end > network.images[layer.inputs.front().tensor].height ||
                           layer.window.left > 0 || layer.window.right > 0;
    return !hasBorder || layer.window.allowsPad;
}

/// Lets the first rounds bring every tensor up to its row 0, and counts the work that this adds.
void addWarmUp(const Network& network, LoopSection& section) {
    std::int32_t warmUp = 0;
    for (const auto& [tensor, flow] : section.flows) {
        if (tensor != section.source) {
            warmUp = std::max(warmUp, (flow.fresh.begin + flow.rate - 1) / flow.rate);
        }
    }
    section.rounds = warmUp + network.images[section.result].height / section.flows.at(section.result).rate;
    for (auto& [tensor, flow] : section.flows) {
        flow.fresh = {flow.fresh.begin - warmUp * flow.rate, flow.fresh.end - warmUp * flow.rate};
        if (const Image& image = network.images[tensor]; tensor != section.source) {
            const std::int64_t whole = network.layers[image.producer].multiplyAdds;
            section.extraMultiplyAdds += whole / image.height * flow.rate * section.rounds - whole;
        }
    }
}

}  // namespace

std::optional<LoopSection> loopSectionOf(const Network& network, LayerIndex first, LayerIndex last,
                                         std::int32_t rows) {
    constexpr std::int64_t mostRows = 1 << 12;  // Far more than pays, and it keeps the products small.
    if (!canLoop(network, network.layers[last]) ||
        network.images[network.layers[last].outputs.front()].height % rows != 0) {
        return std::nullopt;
    }
    LoopSection section{.first = first, .last = last, .result = network.layers[last].outputs.front()};
    // Until its producer is reached, a flow's `fresh` holds all the rows that its readers need.
    section.flows[section.result] = {rows, {0, rows}};
    for (LayerIndex index = last; index >= first; index = index - 1) {
        const Layer& layer = network.layers[index];
        if (!canLoop(network, layer) || !section.flows.contains(layer.outputs.front())) {
            return std::nullopt;
        }
        const Image& image = network.images[layer.outputs.front()];
        RowFlow& made = section.flows.at(layer.outputs.front());
        made.halo = std::max(made.fresh.count() - made.rate, 0);
        made.fresh.begin = made.fresh.end - made.rate;
        const std::int64_t rate = std::int64_t{made.rate} * layer.window.stride;
        if ((index != last && (image.isOutput || image.readers.back() > last)) || rate > mostRows ||
            std::max({layer.window.span, layer.window.top, made.fresh.end, -made.fresh.begin, image.height}) >
                mostRows) {
            return std::nullopt;
        }
        for (const Layer::Input& input : layer.inputs) {
            RowFlow& read = section.flows.try_emplace(input.tensor, RowFlow{static_cast<std::int32_t>(rate)})
                                .first->second;
            read.fresh = read.fresh.hull(layer.window.rowsRead(made.fresh));
            const bool isFromOutside = network.images[input.tensor].producer < first;
            if (read.rate != rate ||
                (isFromOutside && section.source.valid() && section.source != input.tensor)) {
                return std::nullopt;
            }
            section.source = isFromOutside ? input.tensor : section.source;
        }
    }
    addWarmUp(network, section);
    return section;
}

}  // namespace arenascope::tiling
