#include "core/planning/runtimes/option_rules.h"

#include <algorithm>

#include "core/ir/decoder/context_length.h"
#include "core/ir/ruled_out.h"
#include "core/model_file/training_metadata.h"
#include "core/planning/options/option_changes.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/runtimes/runtime_rules.h"

namespace arenascope {
namespace {

void checkEachOption(const PlanOptions& options, const RuntimeTraits& runtime) {
    for (const Option& option : optionTable()) {
        if (!option.isSet(options)) {
            continue;
        }
        within(option.mention(), [&] { option.requireInRange(options); });
        ruleOutUnless(!option.onlyTraining || options.training.mode == Mode::Training,
                      "{} is for training; add {}", option.mention(), mention("mode", "training"));
        const bool goesIntoModel = option.name == "keep-input" && runtime.readsOfflinePlan;
        ruleOutUnless(
            hasOption(runtime.runtime, option), "{} has no {}{}", nameOf(runtime.runtime), option.mention(),
            goesIntoModel ? ", but `arenascope optimize --keep-input` writes it into the model" : "");
    }
    if (const std::optional<Bytes> own = fixedAlignmentOf(options)) {
        ruleOutUnless(options.runtime.alignment.value_or(*own) >= *own,
                      "{} aligns every buffer to {} bytes, so {} cannot be less", nameOf(runtime.runtime),
                      *own, mention("alignment"));
    }
}

void checkTraining(const PlanOptions& options, const RuntimeTraits& runtime) {
    const std::string_view name = nameOf(runtime.runtime);
    ruleOutUnless(runtime.trains, "{} cannot train", name);
    ruleOutUnless(options.runtime.executor == Executor::Linear, "training needs {}",
                  mention("executor", "linear"));
    const auto isWhole = [](const auto& trainable) { return trainable.second == TrainedPart::All; };
    ruleOutUnless(runtime.trainsParts || std::ranges::all_of(options.training.trainableOps, isWhole),
                  "{} trains only whole operators, so {} must say `all`", name, mention("trainable-ops"));
}

/// Each fast kernel library is written for one family of CPUs, and so are most SDKs.
void checkKernels(const Device& device) {
    const auto isOffered = [&](Sdk sdk) {
        return std::ranges::count(kernelsOffered(sdk, device.cpu), device.kernels) > 0;
    };
    require(!kernelsOffered(device.sdk, device.cpu).empty(),
            "{} is not built for {}; name the CPU that you use it on", mention("sdk", nameOf(device.sdk)),
            mention("cpu", nameOf(device.cpu)));
    require(isOffered(Sdk::Upstream), "{} is not built for {}; name the CPU that you use it on",
            mention("kernels", nameOf(device.kernels)), mention("cpu", nameOf(device.cpu)));
    require(isOffered(device.sdk), "{} always has its own kernels; leave out {}",
            mention("sdk", nameOf(device.sdk)), mention("kernels", nameOf(device.kernels)));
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
    fail("{}: {} names '{}', which is no input; its inputs are: {}", model.name, mention("shape"), key,
         choices.empty() ? "none" : choices);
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

void fillTrainingDefaults(const Model& model, const RuntimeTraits& entry, PlanOptions& options) {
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
        ruleOutUnless(batch % *options.training.microBatch == 0, "{} does not divide the batch of {}",
                      mention("micro-batch", *options.training.microBatch), batch);
    }
}

}  // namespace

std::map<TensorIndex, Shape> givenShapes(const Model& model, GraphIndex entry, const PlanOptions& options) {
    std::map<TensorIndex, Shape> shapes;
    for (const auto& [key, shape] : options.shapes.inputs) {
        require(shapes.emplace(inputNamed(model, entry, key), shape).second,
                "{}: {} gives input '{}' a shape twice", model.name, mention("shape"), key);
    }
    return shapes;
}

Runtime runtimeFor(const Model& model, const PlanOptions& options) {
    if (options.runtime.name) {
        return *options.runtime.name;
    }
    if (model.isInPackage) {
        return std::ranges::find_if(allRuntimes(), &RuntimeTraits::loadsPackages)->runtime;
    }
    // The runtime that the model's format was made for, unless it cannot run on the device.
    const bool isBare = options.device.resolved().isMicrocontroller;
    return std::ranges::find_if(allRuntimes(),
                                [&](const RuntimeTraits& runtime) {
                                    return runtime.formats.front() == model.format &&
                                           !(isBare && runtime.needsOperatingSystem);
                                })
        ->runtime;
}

PlanOptions completedOptions(const Model& model, PlanOptions options) {
    const RuntimeTraits& entry = traitsOf(runtimeFor(model, options));
    options.runtime.name = entry.runtime;
    if (rulesOf(options).takeFileSettings != nullptr) {
        rulesOf(options).takeFileSettings(model, options);
    }
    options.runtime.planner = plannerOf(options);
    options.training.recompute = options.training.recompute || options.training.recomputeFor;
    ruleOutUnless(!model.package || entry.loadsPackages || !entry.ships,
                  "{}: {} cannot run a package of several models", model.name, nameOf(entry.runtime));
    checkEachOption(options, entry);
    options.device = withSuitableSdk(options.device);
    checkKernels(options.device.resolved());
    if (options.training.mode == Mode::Training) {
        checkTraining(options, entry);
        fillTrainingDefaults(model, entry, options);
    }
    return options;
}

ModelPtr withContextOf(const Model& model, const PlanOptions& options) {
    return options.shapes.context
               ? withContext(model, entryGraph(model, options.shapes.signature), *options.shapes.context)
               : nullptr;
}

std::map<TensorIndex, Shape> changedInputShapes(const Model& model, const PlanOptions& options) {
    const GraphIndex entry = entryGraph(model, options.shapes.signature);
    const Graph& graph = model.graphs[entry];
    std::map<TensorIndex, Shape> shapes = givenShapes(model, entry, options);
    const std::int32_t own = ownBatch(model, options);
    const std::int32_t samples = options.training.microBatch.value_or(options.shapes.batch.value_or(own));
    const bool takesSamplesOneByOne =
        options.training.mode == Mode::Training && traitsOf(runtimeFor(model, options)).samplesOneByOne;
    if (samples != own && !takesSamplesOneByOne) {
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
