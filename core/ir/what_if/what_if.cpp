#include "core/ir/what_if/what_if.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/ir/ruled_out.h"
#include "core/ir/shape_inference.h"
#include "core/ir/what_if/resizing.h"
#include "core/ir/what_if/retyping.h"

namespace arenascope {
namespace {

/// What the file spends on quantisation: a float and an int64 for each scale, and a table around them.
Bytes quantizationBytes(const Graph& graph) {
    constexpr Bytes perScale{12};
    constexpr Bytes perTable{32};
    Bytes total;
    for (const Tensor& tensor : graph.tensors) {
        if (tensor.quantization.present()) {
            total += perTable + perScale * std::ssize(tensor.quantization.scales);
        }
    }
    return total;
}

void applyChanges(Model& model, GraphIndex entry, const WhatIfOptions& changes) {
    const Graph& graph = model.graphs[entry];
    require(std::ranges::all_of(graph.operators, [](const Operator& op) { return op.children().empty(); }),
            "it has control flow");
    require(std::ranges::none_of(graph.tensors, &Tensor::dynamic), "only a run knows some of its shapes");
    if (changes.needsTraining()) {
        what_if::resizeLayers(model, entry, changes);
    }
    if (changes.int8 || changes.int8InputsAndOutputs) {
        const bool hadFloatEnds = what_if::dropFloatEnds(model, entry);
        const bool hadFloats = changes.int8 && what_if::quantizeToInt8(model, entry);
        require(hadFloatEnds || hadFloats, "{}",
                changes.int8 ? "it has no float tensors"
                             : "it does not quantise a float input or dequantise an output");
    }
}

}  // namespace

Model changedNetwork(const Model& model, GraphIndex entry, const WhatIfOptions& changes) {
    Model changed = inferShapes(model, entry, {});
    changed.imagined.emplace();
    // An offline plan and compression tables describe the tensors as they were.
    changed.metadata.clear();
    try {
        applyChanges(changed, entry, changes);
    } catch (const InputError& error) {
        throw RuledOut(sentence("{}: it cannot be changed to {}: {}", model.name, whatIfText(changes),
                                sentenceOf(error)));
    }
    changed.imagined->fileBytes = model.fileBytes() + changed.constantBytes() - model.constantBytes() +
                                  quantizationBytes(changed.graphs[entry]) -
                                  quantizationBytes(model.graphs[entry]);
    changed.imagined->fileBytes = std::max(changed.imagined->fileBytes, changed.constantBytes());
    return changed;
}

std::optional<std::int32_t> resolutionOf(const Graph& graph) {
    for (const TensorIndex input : graph.inputs) {
        if (const Shape& shape = graph.tensors[input].shape; shape.size() == 4) {
            return std::max({shape[1], shape[2], 1});
        }
    }
    return std::nullopt;
}

std::string whatIfText(const WhatIfOptions& changes) {
    std::vector<std::string> words;
    if (changes.int8 || changes.int8InputsAndOutputs) {
        words.emplace_back(changes.int8 ? "int8" : "int8 inputs and outputs");
    }
    if (changes.resolution) {
        words.push_back(counted(*changes.resolution, "pixel"));
    }
    if (changes.widthPercent) {
        words.push_back(fmt::format("{} % of the channels", *changes.widthPercent));
    }
    for (const auto& [op, channels] : changes.channels) {
        words.push_back(fmt::format("{} in operator {}", counted(channels, "channel"), op));
    }
    return fmt::format("{}", fmt::join(words, ", "));
}

}  // namespace arenascope
