#include "core/planning/search/option_rules.h"

#include <algorithm>
#include <bit>

#include "core/base/limits.h"
#include "core/model_file/training_metadata.h"
#include "core/planning/search/runtime_table.h"

namespace arenascope {
namespace {

constexpr Bytes largestAlignment{1 << 20};

void requireRuntime(bool given, std::string_view flag, Runtime runtime, Runtime needed) {
    require(!given || runtime == needed, "{} has no {}; use it with --runtime {}", nameOf(runtime), flag,
            nameOf(needed));
}

void checkAgainstRuntime(const PlanOptions& options, const RuntimeEntry& entry) {
    const std::string_view name = nameOf(entry.runtime);
    require(options.training.mode == Mode::Inference || entry.trains,
            "{} cannot train; use --runtime ideal, onert or onert-micro", name);
    require(
        !options.runtime.keepInput || entry.keepsInput,
        "{} has no --keep-input; use it with --runtime onert-micro or ideal{}", name,
        entry.readsOfflinePlan ? ", or write it into the model with `arenascope optimize --keep-input`" : "");
    const auto isWhole = [](const auto& trainable) { return trainable.second == TrainedPart::All; };
    require(entry.trainsParts || std::ranges::all_of(options.training.trainableOps, isWhole),
            "{} trains only whole operators; use `all` in --trainable-ops, or --runtime onert-micro or ideal",
            name);
    requireRuntime(options.runtime.executor != Executor::Linear, "--executor dataflow", entry.runtime,
                   Runtime::Onert);
    requireRuntime(options.training.layerScope, "--layer-scope", entry.runtime, Runtime::Onert);
    requireRuntime(options.runtime.persistent.has_value(), "--persistent", entry.runtime, Runtime::Tflm);
    requireRuntime(options.training.recompute, "--recompute", entry.runtime, Runtime::Ideal);
    requireRuntime(options.training.microBatch.has_value(), "--micro-batch", entry.runtime, Runtime::Ideal);
}

void checkAgainstMode(const PlanOptions& options) {
    const std::pair<bool, std::string_view> trainingFlags[] = {
        {options.training.trainLayers.has_value(), "--train-layers"},
        {!options.training.trainableOps.empty(), "--trainable-ops"},
        {options.training.loss.has_value(), "--loss"},
        {options.training.optimizer.has_value(), "--optimizer"},
        {options.training.layerScope, "--layer-scope"},
        {options.training.recompute, "--recompute"},
        {options.training.microBatch.has_value(), "--micro-batch"}};
    for (const auto& [given, flag] : trainingFlags) {
        require(!given || options.training.mode == Mode::Training, "{} is for training; add --mode training",
                flag);
    }
    require(options.training.mode == Mode::Inference || options.runtime.executor == Executor::Linear,
            "training needs --executor linear");
}

void checkRanges(const PlanOptions& options) {
    require(options.shapes.batch.value_or(1) > 0 && options.training.microBatch.value_or(1) > 0,
            "--batch and --micro-batch must be at least 1");
    const Bytes alignment = options.runtime.alignment.value_or(1_B);
    require(alignment > 0_B && alignment <= largestAlignment && std::has_single_bit(alignment.count()),
            "--alignment must be a power of two up to {}, not {}", largestAlignment, alignment);
    require(std::max(options.runtime.heapHeader.value_or(0_B), options.runtime.persistent.value_or(0_B)) <=
                limits::bufferSize,
            "--heap-header and --persistent may be {} at most", roundedSize(limits::bufferSize));
}

TensorIndex inputNamed(const Model& model, GraphIndex entry, const std::string& key) {
    const Graph& graph = model.graphs[entry];
    std::string choices;
    for (std::size_t position = 0; position < graph.inputs.size(); ++position) {
        const std::string& name = graph.tensors[graph.inputs[position]].name;
        if (key == std::to_string(position) || key == name) {
            return graph.inputs[position];
        }
        choices += fmt::format("{}{} ({})", position == 0 ? "" : ", ", position, printable(name));
    }
    for (const Signature& signature : model.signatures) {
        if (const auto input = signature.inputs.find(key);
            signature.graph == entry && input != signature.inputs.end()) {
            return input->second;
        }
    }
    fail("{}: --shape names '{}', which is no input; its inputs are: {}", model.name, key,
         choices.empty() ? "none" : choices);
}

std::map<TensorIndex, Shape> givenShapes(const Model& model, GraphIndex entry, const PlanOptions& options) {
    std::map<TensorIndex, Shape> shapes;
    for (const auto& [key, shape] : options.shapes.inputs) {
        require(shapes.emplace(inputNamed(model, entry, key), shape).second,
                "{}: --shape gives input '{}' a shape twice", model.name, key);
    }
    return shapes;
}

/// Dimension 0 of the first input.
std::int32_t ownBatch(const Model& model, const PlanOptions& options) {
    const GraphIndex entry = entryGraph(model, options.shapes.signature);
    const Graph& graph = model.graphs[entry];
    if (graph.inputs.empty()) {
        return 1;
    }
    std::map<TensorIndex, Shape> shapes = givenShapes(model, entry, options);
    const Shape& shape =
        shapes.emplace(graph.inputs.front(), graph.tensors[graph.inputs.front()].shape).first->second;
    return shape.empty() ? 1 : std::max(shape.front(), 1);
}

void fillTrainingDefaults(const Model& model, const RuntimeEntry& entry, PlanOptions& options) {
    if (const auto metadata = readTrainingMetadata(model)) {
        options.training.loss = options.training.loss.value_or(metadata->loss);
        options.training.optimizer = options.training.optimizer.value_or(metadata->optimizer);
        if (!options.shapes.batch && options.shapes.inputs.empty()) {
            options.shapes.batch = metadata->batch;
        }
        if (!options.training.trainLayers && options.training.trainableOps.empty()) {
            options.training.trainableOps = metadata->trainableOps;
        }
    }
    options.training.loss = options.training.loss.value_or(Loss::MeanSquaredError);
    options.training.optimizer = options.training.optimizer.value_or(Optimizer::Sgd);
    const std::int32_t batch =
        options.shapes.batch.value_or(entry.samplesOneByOne ? 1 : ownBatch(model, options));
    options.shapes.batch = batch;
    if (options.training.microBatch) {
        options.training.microBatch = std::min(*options.training.microBatch, batch);
        require(batch % *options.training.microBatch == 0, "--micro-batch {} does not divide the batch of {}",
                *options.training.microBatch, batch);
    }
}

}  // namespace

Runtime runtimeFor(const Model& model, const PlanOptions& options) {
    return options.runtime.name.value_or(model.format == ModelFormat::Circle ? Runtime::Onert
                                                                             : Runtime::Tflm);
}

PlanOptions completedOptions(const Model& model, PlanOptions options) {
    const RuntimeEntry& entry = runtimeEntry(runtimeFor(model, options));
    options.runtime.name = entry.runtime;
    options.runtime.planner =
        options.runtime.planner.value_or(defaultPlanner(entry.runtime, options.runtime.overlap));
    checkRanges(options);
    checkAgainstMode(options);
    checkAgainstRuntime(options, entry);
    if (options.training.mode == Mode::Training) {
        fillTrainingDefaults(model, entry, options);
    }
    return options;
}

std::map<TensorIndex, Shape> changedInputShapes(const Model& model, const PlanOptions& options) {
    const GraphIndex entry = entryGraph(model, options.shapes.signature);
    const Graph& graph = model.graphs[entry];
    std::map<TensorIndex, Shape> shapes = givenShapes(model, entry, options);
    const std::int32_t own = ownBatch(model, options);
    const std::int32_t samples = options.training.microBatch.value_or(options.shapes.batch.value_or(own));
    if (samples != own && !runtimeEntry(runtimeFor(model, options)).samplesOneByOne) {
        for (const TensorIndex input : graph.inputs) {
            Shape& shape = shapes.emplace(input, graph.tensors[input].shape).first->second;
            if (!shape.empty() && !graph.tensors[input].isConstant()) {
                shape.front() = samples;
            }
        }
    }
    std::erase_if(shapes,
                  [&](const auto& given) { return given.second == graph.tensors[given.first].shape; });
    return shapes;
}

}  // namespace arenascope
