#include "app/commands/plan_flags.h"

#include <bit>

#include "core/base/limits.h"
#include "core/base/numbers.h"
#include "core/formats/training_config.h"

namespace arenascope {
namespace {

/// At the last '=', since a tensor's name may hold one.
std::pair<std::string, std::string> splitAssignment(const std::string& text, std::string_view example) {
    const std::size_t equals = text.rfind('=');
    require(equals != std::string::npos && equals > 0, "'{}' should look like {}", text, example);
    return {text.substr(0, equals), text.substr(equals + 1)};
}

Shape parseDimensions(const std::string& text) {
    const std::string lower = lowerCase(text);
    Shape shape;
    for (std::size_t start = 0; start <= lower.size();) {
        const std::size_t end = std::min(lower.find_first_of("x,", start), lower.size());
        shape.push_back(
            parseNumber<std::int32_t>(trimmed(std::string_view(lower).substr(start, end - start))));
        start = end + 1;
    }
    require(shape.size() <= limits::rank, "the rank {} is past the limit of {}", shape.size(), limits::rank);
    elementCount(shape);
    return shape;
}

Bytes parseBlockSize(const std::string& text) {
    const Bytes size = parseSize(text);
    require(size <= limits::bufferSize, "{} is past the limit of {}", text, roundedSize(limits::bufferSize));
    return size;
}

void declareTrainingFlags(Flags& flags, PlanOptions& options) {
    flags.group("Training plan options");
    flags.count("--train-layers", options.training.trainLayers, 0, "Train the last N operators; 0 for all");
    flags.value(
        "--trainable-ops", "LIST|FILE",
        [&options, &files = flags.files()](const std::string& text) {
            options.training.trainableOps = parseTrainableOps(text);
            files.addInput(text);
        },
        "Operators to train, such as 3:bias,5:all, or onert-micro's config file");
    flags.choice<Loss>("loss", options.training.loss, "Default: the model's training metadata, else mse");
    flags.choice<Optimizer>("optimizer", options.training.optimizer,
                            "Default: the model's training metadata, else sgd");
    flags.toggle("--layer-scope", options.training.layerScope,
                 "Plan the kernels' scratch in an arena (onert)");
    flags.toggle("--recompute", options.training.recompute, "Drop activations and make them again (ideal)");
    flags.count("--micro-batch", options.training.microBatch, 1, "Take a batch N samples at a time (ideal)");
}

void declareSizeFlags(Flags& flags, PlanOptions& options) {
    flags.value(
        "--alignment", "N",
        [&options](const std::string& text) {
            options.runtime.alignment = parseBlockSize(text);
            require(std::has_single_bit(options.runtime.alignment->count()), "{} is not a power of two",
                    text);
        },
        "Alignment of every buffer; default: the runtime's own");
    flags.value(
        "--heap-header", "SIZE",
        [&options](const std::string& text) { options.runtime.heapHeader = parseBlockSize(text); },
        "What the simulated malloc keeps before each block");
    flags.repeated(
        "--scratch", "OP=SIZE",
        [&options](const std::string& text) {
            const auto [op, size] = splitAssignment(text, "CONV_2D=4KiB or 3=512");
            options.runtime.scratch[op] = parseBlockSize(size);
        },
        "Scratch that your kernels ask for, by operator index or type");
    flags.size("--persistent", options.runtime.persistent,
               "The persistent tail as measured on the device (tflm)");
    flags.size("--budget", options.budget.ram, "The RAM that there is");
    flags.value(
        "--reserve", "SIZE",
        [&options](const std::string& text) { options.budget.reserve = parseSize(text); },
        "RAM that the rest of the firmware needs, taken off the budget");
}

}  // namespace

void declarePlanFlags(Flags& flags, PlanOptions& options) {
    flags.group("Plan options");
    flags.choice<Runtime>("runtime", options.runtime.name, "Default: onert for circle, tflm for tflite");
    flags.choice<Planner>("planner", options.runtime.planner, "Default: the runtime's own");
    flags.choice<Cpu>("cpu", options.device.cpu, "Default: host");
    flags.choice<KernelLibrary>("kernels", options.device.kernels, "Default: the CPU's usual ones");
    flags.choice<Malloc>("malloc", options.device.malloc, "Default: the CPU's usual one");
    flags.choice<Mode>("mode", options.training.mode, "Default: inference");
    flags.choice<Executor>("executor", options.runtime.executor, "onert's executor; default: linear");
    flags.toggle("--keep-input", options.runtime.keepInput, "Inputs live to the end of a run");
    flags.toggle("--overlap", options.runtime.overlap,
                 "An output may overwrite input rows that its kernel has finished with");
    flags.count("--batch", options.shapes.batch, 1, "Dimension 0 of the inputs");
    flags.value(
        "--signature", "NAME", [&options](const std::string& name) { options.shapes.signature = name; },
        "The entry point");
    flags.repeated(
        "--shape", "INPUT=1x96x96x3",
        [&options](const std::string& text) {
            const auto [input, dimensions] = splitAssignment(text, "0=1x96x96x3");
            options.shapes.inputs[input] = parseDimensions(dimensions);
        },
        "An input's shape, by index or name");
    declareSizeFlags(flags, options);
    declareTrainingFlags(flags, options);
    flags.group("Options");
}

}  // namespace arenascope
