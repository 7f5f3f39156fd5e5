#include "core/planning/label_table.h"

#include <functional>
#include <set>
#include <unordered_map>

#include "core/base/text.h"
#include "core/ir/op_names.h"
#include "core/ir/operator_rules.h"
#include "core/ir/tile_names.h"

namespace arenascope {

namespace {

using TensorOfGraph = std::pair<GraphIndex, TensorIndex>;
using TensorLabels = std::map<TensorOfGraph, std::string>;

/// Each label that stands more than once gets the ending that `endingOf` gives for its position.
void tellApart(const std::vector<std::string*>& labels,
               const std::function<std::string(std::size_t)>& endingOf) {
    std::unordered_map<std::string, std::int32_t> counts(labels.size());
    for (const std::string* label : labels) {
        ++counts[*label];
    }
    for (std::size_t at = 0; at < labels.size() && counts.size() < labels.size(); ++at) {
        if (counts[*labels[at]] > 1) {
            *labels[at] += endingOf(at);
        }
    }
}

bool isAboutWeights(const Buffer& buffer) {
    return buffer.role == Role::Weight || buffer.role == Role::Gradient ||
           buffer.role == Role::OptimizerState;
}

/// TensorFlow names a model's ends after its own machinery.
std::string_view withoutExportNames(const Buffer& buffer) {
    const std::string_view name = buffer.name;
    if (constexpr std::string_view prefix = "serving_default_"; name.starts_with(prefix)) {
        return name.substr(prefix.size(), name.rfind(':') - prefix.size());
    }
    const bool isOfCall = name.starts_with("PartitionedCall") || name.starts_with("StatefulPartitionedCall");
    return buffer.role == Role::Output && isOfCall ? "output" : name;
}

/// A converter names a convolution and the operators after it by one layer, so their types tell them apart.
TensorLabels labelsOfValues(const Schedule& schedule) {
    TensorLabels labels;
    for (const Buffer& buffer : schedule.buffers) {
        if (buffer.tensor.valid() && !buffer.name.empty() && !isAboutWeights(buffer) &&
            !labels.contains({buffer.graph, buffer.tensor})) {
            const std::optional<TilePart> part = parseTileName(buffer.name);
            labels[{buffer.graph, buffer.tensor}] =
                part ? part->text() : layerNameOf(withoutExportNames(buffer));
        }
    }
    std::vector<std::string*> made;
    std::vector<const Step*> makers;
    std::set<std::string*> seen;
    for (const Step& step : schedule.steps) {
        if (const BufferId output = step.bufferAt(Port::Output); step.runsForward() && output.valid()) {
            const auto label = labels.find({schedule.buffers[output].graph, schedule.buffers[output].tensor});
            if (label != labels.end() && seen.insert(&label->second).second) {
                made.push_back(&label->second);
                makers.push_back(&step);
            }
        }
    }
    tellApart(made, [&](std::size_t at) { return "." + lowerCase(makers[at]->type); });
    tellApart(made, [&](std::size_t at) { return fmt::format(".{}", makers[at]->op); });
    return labels;
}

std::string roleOfConstant(const Step& step, std::int32_t slot) {
    const OperatorRule* rule = ruleFor(opCodeNamed(step.type));
    if (rule != nullptr && rule->weights && (slot == 1 || std::cmp_equal(slot, rule->weights->bias))) {
        return slot == 1 ? "weights" : "bias";
    }
    return fmt::format("input{}", slot);
}

/// What tells a buffer from the others that hold the same tensor.
std::string labelAmongCopies(const Buffer& buffer, const std::string& ofTensor, const Step* firstUse) {
    if (buffer.role == Role::OptimizerState) {
        return ofTensor + (buffer.key.starts_with('v') || buffer.key.ends_with(".v") ? ".v" : ".m");
    }
    const bool isRecomputed =
        buffer.role == Role::Activation && firstUse != nullptr && firstUse->phase == Phase::Recompute;
    return fmt::format("{}{}{}",
                       buffer.role == Role::BackPropagated ? "∂"
                       : buffer.role == Role::Gradient     ? "∇"
                                                           : "",
                       ofTensor, isRecomputed ? " (recomputed)" : "");
}

}  // namespace

LabelTable::LabelTable(const Schedule& schedule) : buffers_(schedule.buffers.size()) {
    TensorLabels tensors = labelsOfValues(schedule);
    IndexedVector<BufferId, const Step*> firstUses(schedule.buffers.size());
    for (const Step& step : schedule.steps) {
        if (const BufferId output = step.bufferAt(Port::Output);
            step.runsForward() && (output.valid() || !step.rows)) {
            const auto label =
                output.valid() ? tensors.find({step.graph, schedule.buffers[output].tensor}) : tensors.end();
            operators_.try_emplace(
                {step.graph, step.op},
                label != tensors.end() ? label->second : fmt::format("{}.{}", lowerCase(step.type), step.op));
        }
        for (const Operand& operand : step.operands) {
            const Buffer& buffer = schedule.buffers[operand.buffer];
            firstUses[operand.buffer] =
                firstUses[operand.buffer] != nullptr ? firstUses[operand.buffer] : &step;
            if (isAboutWeights(buffer) && step.op.valid() && step.phase != Phase::Update &&
                buffer.tensor.valid() && !tensors.contains({buffer.graph, buffer.tensor})) {
                tensors[{buffer.graph, buffer.tensor}] =
                    ofOperator(step) + "." + roleOfConstant(step, operand.slot);
            }
        }
    }
    std::vector<std::string*> all;
    for (const BufferId id : schedule.buffers.indexes()) {
        const Buffer& buffer = schedule.buffers[id];
        const Step* firstUse = firstUses[id];
        if (const auto ofTensor = tensors.find({buffer.graph, buffer.tensor}); ofTensor != tensors.end()) {
            buffers_[id] = labelAmongCopies(buffer, ofTensor->second, firstUse);
        } else if (buffer.name.empty()) {
            buffers_[id] = buffer.key;
        } else if (buffer.role == Role::Scratch && firstUse != nullptr && firstUse->op.valid()) {
            buffers_[id] = fmt::format("{} of {}", buffer.name, ofOperator(*firstUse));
        } else {
            buffers_[id] = labelAmongCopies(
                buffer, buffer.tensor.valid() ? layerNameOf(buffer.name) : buffer.name, firstUse);
        }
        if (firstUse == nullptr && buffer.graph != schedule.entry && !buffer.name.empty()) {
            buffers_[id] +=
                fmt::format(" of subgraph {}", buffer.graph);  // Another signature often has the same names.
        }
        // A tensor's windows all bear its label. Their keys tell them apart.
        if (buffer.window) {
            const BufferId previous = buffer.window->previous;
            buffers_[id] = previous.valid() && previous < id ? buffers_[previous] : buffers_[id];
            continue;
        }
        all.push_back(&buffers_[id]);
    }
    // A copy that one operator has to itself has a key like "op3.t5".
    for (const BufferId id : schedule.buffers.indexes()) {
        if (const Buffer& buffer = schedule.buffers[id];
            buffer.tensor.valid() && buffer.key.starts_with("op") && buffers_[id] != buffer.key) {
            buffers_[id] += fmt::format(" ({})", buffer.key.substr(0, buffer.key.find('.')));
        }
    }
    tellApart(all, [](std::size_t at) { return fmt::format(" #{}", at); });
}

std::string LabelTable::ofOperator(const Step& step) const {
    const auto found = operators_.find({step.graph, step.op});
    return found != operators_.end() ? found->second : lowerCase(step.type);
}

std::string LabelTable::ofStep(const Step& step) const {
    std::string name = ofOperator(step);
    if (!step.op.valid() && step.phase != Phase::Backward) {
        return name;
    }
    switch (step.phase) {
        case Phase::Backward: return "∂" + name;
        case Phase::Update: return "update " + name;
        case Phase::Accumulate: return "sum ∂" + name;
        case Phase::Recompute: return name + " again";
        default: return name;
    }
}

std::string labelAndKey(const Schedule& schedule, const LabelTable& labels, BufferId buffer) {
    const std::string& key = schedule.buffers[buffer].key;
    const std::string& label = labels.ofBuffer(buffer);
    return label == key ? key : fmt::format("{} ({})", label, key);
}

}  // namespace arenascope
