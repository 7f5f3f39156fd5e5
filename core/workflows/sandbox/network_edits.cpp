#include "core/workflows/sandbox/network_edits.h"

#include <set>

#include "core/base/error.h"

namespace arenascope {
namespace {

std::string freeLayerName(const NetworkSketch& network, LayerKind kind) {
    for (int number = 1;; ++number) {
        if (std::string name = fmt::format("{}{}", nameOf(kind), number); !network.has(name)) {
            return name;
        }
    }
}

void redirectReaders(NetworkSketch& network, const std::string& from, const std::string& to) {
    for (SketchLayer& layer : network.layers) {
        std::ranges::replace(layer.inputs, from, to);
    }
}

std::string placeAfter(NetworkSketch& network, const std::string& earlier, SketchLayer layer) {
    layer.name = freeLayerName(network, layer.kind);
    return network.layers.insert(network.layers.begin() + network.positionOf(earlier) + 1, std::move(layer))
        ->name;
}

/// The layer takes over the readers of its first input.
std::string splice(NetworkSketch& network, const std::string& earlier, SketchLayer layer) {
    redirectReaders(network, layer.inputs.front(), freeLayerName(network, layer.kind));
    return placeAfter(network, earlier, std::move(layer));
}

SketchLayer projectionOf(const std::string& from, const Shape& given, const std::string& to,
                         const Shape& wanted) {
    require(given.size() == wanted.size(), "{} and {} cannot be added: only one of them is an image", from,
            to);
    if (given.size() == 2) {
        return {.kind = LayerKind::Dense, .inputs = {from}, .channels = wanted.back()};
    }
    for (std::int32_t stride = 1; stride <= std::max(given[1], given[2]); stride *= 2) {
        if ((given[1] + stride - 1) / stride == wanted[1] && (given[2] + stride - 1) / stride == wanted[2]) {
            return {.kind = LayerKind::Conv,
                    .inputs = {from},
                    .channels = wanted.back(),
                    .kernel = 1,
                    .stride = stride};
        }
    }
    fail("{} and {} cannot be added: no stride of a power of two gives them one size", from, to);
}

bool passesChannelsOn(const SketchLayer& layer) {
    return layer.channels == 0 && layer.kind != LayerKind::Flatten && layer.kind != LayerKind::Concat;
}

}  // namespace

std::string insertLayer(NetworkSketch& network, const std::string& after, LayerKind kind) {
    const Shape shape = shapeOfLayer(*modelOf(network, {}), after);
    const bool isDense = kind == LayerKind::Dense;
    const std::string from = isDense && shape.size() == 4
                                 ? splice(network, after, {.kind = LayerKind::Flatten, .inputs = {after}})
                                 : after;
    const bool isWeighted = isDense || kind == LayerKind::Conv;
    return splice(network, from,
                  {.kind = kind,
                   .inputs = {from},
                   .channels = isWeighted ? std::min(shape.back(), NetworkSketch::mostChannels) : 0,
                   .activation = isWeighted ? Activation::Relu : Activation::None});
}

std::string removeLayer(NetworkSketch& network, const std::string& name) {
    const SketchLayer removed = network[name];
    require(!removed.inputs.empty(), "the input cannot be removed");
    redirectReaders(network, name, removed.inputs.front());
    network.layers.erase(network.layers.begin() + network.positionOf(removed.name));

    for (std::vector<std::string> loose = removed.inputs; !loose.empty();) {
        const std::string next = std::move(loose.back());
        loose.pop_back();
        if (next != removed.inputs.front() && network.has(next) && !network.isRead(next)) {
            std::ranges::copy(network[next].inputs, std::back_inserter(loose));
            network.layers.erase(network.layers.begin() + network.positionOf(next));
        }
    }
    return removed.inputs.front();
}

std::string addShortcut(NetworkSketch& network, const std::string& from, const std::string& to,
                        Shortcut kind) {
    require(network.positionOf(from) < network.positionOf(to),
            "a shortcut from {} must lead to a later layer", from);
    const ModelPtr model = modelOf(network, {});
    const Shape given = shapeOfLayer(*model, from);
    const Shape wanted = shapeOfLayer(*model, to);
    if (kind == Shortcut::Identity && given == wanted) {
        return splice(network, to, {.kind = LayerKind::Add, .inputs = {to, from}});
    }
    const std::string projection = placeAfter(network, to, projectionOf(from, given, to, wanted));
    return splice(network, projection, {.kind = LayerKind::Add, .inputs = {to, projection}});
}

void setChannels(NetworkSketch& network, const std::string& name, std::int32_t channels) {
    std::set<std::string> tied{network[name].name};
    const auto isTied = [&](const std::string& each) { return tied.contains(each); };
    for (std::size_t known = 0; known < tied.size();) {
        known = tied.size();
        for (const SketchLayer& layer : network.layers) {
            if (passesChannelsOn(layer) &&
                (isTied(layer.name) || std::ranges::any_of(layer.inputs, isTied))) {
                tied.insert(layer.name);
                tied.insert(layer.inputs.begin(), layer.inputs.end());
            }
        }
    }
    for (SketchLayer& layer : network.layers) {
        layer.channels = layer.channels > 0 && isTied(layer.name) ? channels : layer.channels;
    }
}

void moveLayer(NetworkSketch& network, const std::string& name, std::ptrdiff_t position) {
    require(network.positionOf(name) > 0 && position > 0, "the input comes first");
    SketchLayer layer = network[name];
    network.layers.erase(network.layers.begin() + network.positionOf(name));
    network.layers.insert(network.layers.begin() + std::min(position, std::ssize(network.layers)),
                          std::move(layer));
}

}  // namespace arenascope
