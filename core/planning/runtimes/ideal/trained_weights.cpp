#include "core/planning/runtimes/ideal/trained_weights.h"

#include "core/ir/ruled_out.h"

namespace arenascope {
namespace {

/// The bias is trained whole, whatever part of the weights is.
TrainedPart partOfSlot(std::size_t slot, TrainedPart part) {
    return slot == 1 ? part : TrainedPart::All;
}

}  // namespace

Bytes trainedBytes(const Tensor& tensor, std::size_t slot, TrainedPart part) {
    if (partOfSlot(slot, part) == TrainedPart::All) {
        return tensor.size();
    }
    const std::int32_t rows = tensor.shape.empty() ? 1 : std::max(tensor.shape.front(), 1);
    return tensor.size() / rows * (rows / 2);
}

TrainedWeights::TrainedWeights(ScheduleBuilder& builder, const TrainingAgenda& agenda)
    : builder_(builder), training_(agenda.training) {
    for (const auto& [index, part] : training_.trained) {
        const Operator& op = training_.graph.operators[index];
        for (const std::size_t slot : trainedSlots(training_.graph, op, part)) {
            const bool descends = std::ranges::any_of(agenda.uses[index].backward, [&](const AgendaUse& use) {
                return use.kind == AgendaUse::Descent && std::cmp_equal(use.slot, slot);
            });
            add(op.inputs[slot], {.owner = index,
                                  .slot = static_cast<std::int32_t>(slot),
                                  .part = partOfSlot(slot, part),
                                  .descends = descends});
        }
    }
}

void TrainedWeights::add(TensorIndex index, Weight weight) {
    const Schedule& schedule = builder_.schedule();
    if (const auto earlier = weights_.find(index); earlier != weights_.end()) {
        ruleOutUnless(earlier->second.part == weight.part,
                      "{}: operators {} and {} share their weights, so {} must give both the same part",
                      schedule.model->name, earlier->second.owner, weight.owner, mention("trainable-ops"));
        return;
    }
    const Tensor& tensor = training_.graph.tensors[index];
    const Bytes size = trainedBytes(tensor, static_cast<std::size_t>(weight.slot), weight.part);
    if (size == 0_B) {
        return;
    }
    WeightUpdate& buffers = weight.buffers;
    buffers.weight = builder_.addTensor(schedule.entry, index);
    builder_[buffers.weight].storage = Storage::Carried;
    builder_[buffers.weight].rule = "Training changes it, so it cannot stay in the model's file.";
    if (weight.descends) {
        builder_[buffers.weight].rule +=
            " Its backward step changes it at once, so its gradient is never stored.";
        weights_.emplace(index, weight);
        return;
    }
    const auto addPart = [&](char prefix, Role role, Storage storage, const char* rule) {
        return builder_.addBuffer({.key = fmt::format("{}{}", prefix, index),
                                   .name = tensor.name,
                                   .role = role,
                                   .storage = storage,
                                   .size = size,
                                   .graph = schedule.entry,
                                   .tensor = index,
                                   .rule = rule});
    };
    buffers.gradient = addPart('g', Role::Gradient, Storage::Transient,
                               "The weight is updated as soon as its gradient is complete.");
    if (schedule.options.training.optimizer == Optimizer::Adam) {
        const char* rule = "Adam keeps two moments for each trained weight.";
        buffers.firstMoment = addPart('m', Role::OptimizerState, Storage::Carried, rule);
        buffers.secondMoment = addPart('v', Role::OptimizerState, Storage::Carried, rule);
    }
    weights_.emplace(index, weight);
}

void TrainedWeights::bindValues(TensorBuffers& values) const {
    for (const auto& [tensor, weight] : weights_) {
        values[tensor] = weight.buffers.weight;
    }
}

BufferId TrainedWeights::gradientOf(TensorIndex tensor) const {
    const auto weight = weights_.find(tensor);
    return weight == weights_.end() ? BufferId{} : weight->second.buffers.gradient;
}

std::vector<TensorIndex> TrainedWeights::tensors() const {
    std::vector<TensorIndex> all;
    all.reserve(weights_.size());
    for (const auto& [tensor, weight] : weights_) {
        if (!weight.descends) {
            all.push_back(tensor);
        }
    }
    return all;
}

void TrainedWeights::addUpdates(const std::vector<TensorIndex>& weights) {
    std::map<OperatorIndex, std::map<std::int32_t, WeightUpdate>> byOwner;
    for (const TensorIndex tensor : weights) {
        const Weight& weight = weights_.at(tensor);
        byOwner[weight.owner][weight.slot] = weight.buffers;
    }
    for (const auto& [op, updates] : byOwner) {
        builder_.addStep(updateStep(builder_.schedule(), op, updates, training_.trained.at(op)));
    }
}

}  // namespace arenascope
