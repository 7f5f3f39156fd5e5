#include "core/ir/what_if/channel_choice.h"

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/ir/operator_rules.h"

namespace arenascope::what_if {
namespace {

std::int32_t channelsOf(const Tensor& tensor) {
    return tensor.shape.empty() ? 1 : tensor.shape.back();
}

/// Sets of tensors that must have the same number of channels.
class ChannelGroups {
public:
    explicit ChannelGroups(const Graph& graph)
        : parents_(graph.tensors.size()), fixed_(graph.tensors.size()) {
        for (const TensorIndex tensor : graph.tensors.indexes()) {
            parents_[tensor] = tensor;
        }
        IndexedVector<TensorIndex, bool> decides(graph.tensors.size());
        for (const TensorIndex output : graph.outputs) {
            decides[output] = true;
        }
        for (OperatorIndex index = graph.operators.nextIndex() - 1; index.valid(); index = index - 1) {
            visit(graph, graph.operators[index], decides);
        }
        for (const TensorIndex tensor : graph.tensors.indexes()) {
            if (decides[tensor] || std::ranges::count(graph.inputs, tensor) > 0) {
                fixed_[groupOf(tensor)] = true;
            }
        }
    }

    TensorIndex groupOf(TensorIndex tensor) {
        while (parents_[tensor] != tensor) {
            tensor = parents_[tensor] = parents_[parents_[tensor]];
        }
        return tensor;
    }

    bool isFixed(TensorIndex tensor) { return fixed_[groupOf(tensor)]; }

private:
    /// `decides` marks the tensors whose channels must stay. Readers are visited before writers.
    void visit(const Graph& graph, const Operator& op, IndexedVector<TensorIndex, bool>& decides) {
        const ChannelRule rule = channelRuleOf(operandsOf(graph, op));
        const bool follows = rule == ChannelRule::Follows || rule == ChannelRule::Separate;
        for (const TensorIndex input : op.inputs) {
            if (!input.valid() || graph.tensors[input].isConstant()) {
                continue;
            }
            if (rule == ChannelRule::Fixes || (follows && decides[op.outputs.front()])) {
                decides[input] = true;
            }
            if (follows &&
                channelsOf(graph.tensors[input]) == channelsOf(graph.tensors[op.outputs.front()])) {
                parents_[groupOf(input)] = groupOf(op.outputs.front());
            }
        }
    }

    IndexedVector<TensorIndex, TensorIndex> parents_;
    IndexedVector<TensorIndex, bool> fixed_;
};

/// Fast kernels work on four channels at a time, so a multiple of four stays one.
std::int32_t scaledChannels(std::int32_t channels, std::int32_t percent) {
    constexpr double mostChannels = 1 << 20;
    const std::int32_t unit = channels % 4 == 0 ? 4 : 1;
    const double scaled = std::min(channels * (percent / 100.0), mostChannels);
    return std::max(static_cast<std::int32_t>(std::lround(scaled / unit)), 1) * unit;
}

}  // namespace

std::map<OperatorIndex, std::int32_t> chooseChannels(const Graph& graph, const WhatIfOptions& changes) {
    ChannelGroups groups(graph);
    const auto canChoose = [&](OperatorIndex op) {
        return channelRuleOf(operandsOf(graph, graph.operators[op])) == ChannelRule::Chooses;
    };
    std::map<TensorIndex, std::int32_t> ofGroups;
    for (const auto& [name, channels] : changes.channels) {
        const OperatorIndex op(parseNumber<std::int32_t>(name));
        require(graph.operators.has(op), "there is no operator {}", op);
        require(channels > 0 && channels <= 1 << 20, "a layer cannot have {} channels", channels);
        require(canChoose(op), "operator {} ({}) has as many channels as its input; name the layer before it",
                op, graph.operators[op].typeName());
        const TensorIndex output = graph.operators[op].outputs.front();
        require(
            !groups.isFixed(output),
            "the channels of operator {} are fixed by the model's input or output, or by a later operator",
            op);
        require(ofGroups.emplace(groups.groupOf(output), channels).first->second == channels,
                "operator {} must be as wide as another one that is given a different width", op);
    }
    std::map<OperatorIndex, std::int32_t> chosen;
    for (const OperatorIndex op : graph.operators.indexes()) {
        if (!canChoose(op) || groups.isFixed(graph.operators[op].outputs.front())) {
            continue;
        }
        const TensorIndex output = graph.operators[op].outputs.front();
        if (const auto given = ofGroups.find(groups.groupOf(output)); given != ofGroups.end()) {
            chosen[op] = given->second;
        } else if (changes.widthPercent) {
            chosen[op] = scaledChannels(channelsOf(graph.tensors[output]), *changes.widthPercent);
        }
    }
    require(!changes.widthPercent || !chosen.empty(), "it has no layer whose width is free");
    return chosen;
}

}  // namespace arenascope::what_if
