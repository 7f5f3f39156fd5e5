// Adding a plan option takes a member in plan_options.h and a row here.

#include "core/planning/options/option.h"

#define MEMBER(path) (+[](PlanOptions& options) -> auto& { return options.path; })

namespace arenascope {
namespace {

/// `Held` is the enum, or an optional one.
template <NamedEnum Enum, typename Held>
OptionChoice choiceOf(std::string_view what, OptionMember<Held> member) {
    const auto names = namesOf(Enum{});
    return {{names.begin(), names.end()},
            [member](PlanOptions options) {
                const Held& held = member(options);
                return held == Held{} ? std::string_view() : nameOf(*std::optional<Enum>(held));
            },
            [member, what](PlanOptions& options, std::string_view name) {
                member(options) = name.empty() ? Held{} : Held(parseName<Enum>(name, what));
            }};
}

std::vector<Option> shapeOptions() {
    return {{.name = "signature",
             .field = MEMBER(shapes.signature),
             .label = "Signature",
             .example = "NAME",
             .help = "The entry point"},
            {.name = "shape",
             .field = MEMBER(shapes.inputs),
             .label = "Input shapes",
             .example = "INPUT=1x96x96x3",
             .help = "An input's shape, by index or name",
             .savedAs = "shapes"},
            {.name = "batch",
             .field = MEMBER(shapes.batch),
             .label = "Batch",
             .example = "N",
             .help = "Dimension 0 of the inputs"},
            {.name = "context",
             .field = MEMBER(shapes.context),
             .label = "Context",
             .example = "TOKENS",
             .help = "The tokens that a language model's key-value cache holds"}};
}

std::vector<Option> runtimeOptions() {
    return {{.name = "runtime",
             .field = choiceOf<Runtime>("runtime", MEMBER(runtime.name)),
             .label = "Runtime",
             .help = "Default: tflm for tflite; for circle, onert, or onert-micro on a microcontroller"},
            {.name = "planner",
             .field = choiceOf<Planner>("planner", MEMBER(runtime.planner)),
             .label = "Planner",
             .help = "Default: the runtime's own",
             .stage = Stage::Placement},
            {.name = "executor",
             .field = choiceOf<Executor>("executor", MEMBER(runtime.executor)),
             .label = "Executor",
             .help = "Default: linear",
             .onlySomeRuntimes = true},
            {.name = "keep-input",
             .field = MEMBER(runtime.keepInput),
             .label = "Keep the inputs to the end",
             .help = "Keep the inputs intact until the end of a run",
             .onlySomeRuntimes = true},
            {.name = "overlap",
             .field = MEMBER(runtime.overlap),
             .label = "Let outputs overlap finished input rows",
             .help = "An output may overwrite input rows that its kernel has finished with"},
            {.name = "alignment",
             .field = MEMBER(runtime.alignment),
             .label = "Alignment",
             .example = "N",
             .help = "Alignment of every buffer; default: the runtime's own",
             .powerOfTwo = true},
            {.name = "heap-header",
             .field = MEMBER(runtime.heapHeader),
             .label = "Heap header",
             .example = "SIZE",
             .help = "The bytes that the simulated malloc keeps in front of each block"},
            {.name = "scratch",
             .field = MEMBER(runtime.scratch),
             .label = "Scratch",
             .example = "OP=SIZE",
             .help = "Scratch that your own kernels ask for, by operator index or type"},
            {.name = "persistent",
             .field = MEMBER(runtime.persistent),
             .label = "Measured tail",
             .example = "SIZE",
             .help = "The tail of the arena as measured on the device",
             .onlySomeRuntimes = true,
             .ofOneModel = true},
            {.name = "cores",
             .field = MEMBER(runtime.cores),
             .label = "Cores",
             .example = "N",
             .help = "The threads that the processor runs at once; default: 4 on a cortex-a, else 2",
             .onlySomeRuntimes = true},
            {.name = "map-weights",
             .field = MEMBER(runtime.mapsWeights),
             .label = "Map the weights from the file",
             .help = "The weights stay in the mapped file, as with USE_MMAPED_DATA=1",
             .onlySomeRuntimes = true},
            {.name = "input-rows",
             .field = MEMBER(runtime.inputRows),
             .label = "Take the input row by row",
             .help = "The application hands over the input row by row",
             .onlySomeRuntimes = true}};
}

std::vector<Option> trainingOptions() {
    return {{.name = "mode",
             .field = choiceOf<Mode>("mode", MEMBER(training.mode)),
             .label = "Mode",
             .help = "Default: inference"},
            {.name = "train-layers",
             .field = MEMBER(training.trainLayers),
             .label = "Train",
             .example = "N",
             .help = "Train the last N operators; 0 for all",
             .least = 0,
             .onlyTraining = true},
            {.name = "trainable-ops",
             .field = MEMBER(training.trainableOps),
             .label = "Trained operators",
             .example = "LIST|FILE",
             .help = "Operators to train, such as 3:bias,5:all, or onert-micro's config file",
             .onlyTraining = true},
            {.name = "loss",
             .field = choiceOf<Loss>("loss", MEMBER(training.loss)),
             .label = "Loss",
             .help = "Default: the model's training metadata, else mse",
             .onlyTraining = true},
            {.name = "optimizer",
             .field = choiceOf<Optimizer>("optimizer", MEMBER(training.optimizer)),
             .label = "Optimizer",
             .help = "Default: the model's training metadata, else sgd",
             .onlyTraining = true},
            {.name = "layer-scope",
             .field = MEMBER(training.layerScope),
             .label = "Plan kernel scratch in an arena",
             .help = "Plan the kernels' scratch in an arena",
             .onlySomeRuntimes = true,
             .onlyTraining = true},
            {.name = "recompute",
             .field = MEMBER(training.recompute),
             .label = "Recompute activations",
             .help = "Drop activations and compute them again",
             .onlySomeRuntimes = true,
             .onlyTraining = true},
            {.name = "recompute-for",
             .field = MEMBER(training.recomputeFor),
             .label = "Recompute for",
             .example = "SIZE",
             .help = "Recompute enough for this much RAM, whatever the budget",
             .onlySomeRuntimes = true,
             .onlyTraining = true},
            {.name = "micro-batch",
             .field = MEMBER(training.microBatch),
             .label = "Micro-batch",
             .example = "N",
             .help = "Take a batch N samples at a time",
             .onlySomeRuntimes = true,
             .onlyTraining = true}};
}

std::vector<Option> deviceOptions() {
    return {
        {.name = "board",
         .field = MEMBER(device.board),
         .label = "Board",
         .example = "NAME",
         .help = "Take the CPU, the RAM and the flash from a board, such as nucleo-f746zg",
         .stage = Stage::Verdict},
        {.name = "cpu",
         .field = choiceOf<Cpu>("CPU", MEMBER(device.cpu)),
         .label = "CPU",
         .help = "Default: host, a 64-bit desktop"},
        {.name = "sdk",
         .field = choiceOf<Sdk>("SDK", MEMBER(device.sdk)),
         .label = "SDK",
         .help = "Which packaging of TFLite Micro; default: the board's usual one, else upstream"},
        {.name = "kernels",
         .field = choiceOf<KernelLibrary>("kernel library", MEMBER(device.kernels)),
         .label = "Kernel library",
         .help = "Default: cmsis-nn on Cortex-M, esp-nn on ESP32, else reference; under Zephyr, reference"},
        {.name = "malloc",
         .field = choiceOf<Malloc>("malloc", MEMBER(device.malloc)),
         .label = "Malloc",
         .help = "Default: newlib-nano (3.3) on Cortex-M, else first-fit"}};
}

std::vector<Option> budgetOptions() {
    return {{.name = "budget",
             .field = MEMBER(budget.ram),
             .label = "Budget",
             .example = "SIZE",
             .help = "How much RAM the device has",
             .stage = Stage::Verdict},
            {.name = "bank",
             .field = MEMBER(budget.banks),
             .label = "Banks",
             .example = "NAME=SIZE",
             .help = "A block of RAM; give it once for each, the fastest first",
             .savedAs = "banks",
             .stage = Stage::Verdict},
            {.name = "reserve",
             .field = MEMBER(budget.reserve),
             .label = "Reserve",
             .example = "SIZE",
             .help = "RAM that the rest of the firmware needs, taken off the largest bank",
             .stage = Stage::Verdict},
            {.name = "flash",
             .field = MEMBER(budget.flash),
             .label = "Flash",
             .example = "SIZE",
             .help = "How much flash the device has",
             .stage = Stage::Verdict},
            {.name = "flash-reserve",
             .field = MEMBER(budget.flashReserve),
             .label = "Flash reserve",
             .example = "SIZE",
             .help = "Flash that the firmware's code needs",
             .stage = Stage::Verdict},
            {.name = "model-in",
             .field = MEMBER(budget.modelIn),
             .label = "Model lies in",
             .example = "flash|ram|BANK",
             .help = "Where the linker puts the model's file; default: flash",
             .stage = Stage::Verdict}};
}

std::vector<Option> whatIfOptions() {
    return {{.name = "int8",
             .field = MEMBER(whatIf.int8),
             .label = "What if it were quantised to int8?",
             .help = "Plan as if the whole network were quantised to int8"},
            {.name = "int8-io",
             .field = MEMBER(whatIf.int8InputsAndOutputs),
             .label = "What if its inputs and outputs were int8?",
             .help = "Plan as if a quantised network took and gave int8 instead of float"},
            {.name = "resolution",
             .field = MEMBER(whatIf.resolution),
             .label = "What if: resolution",
             .example = "PIXELS",
             .help = "Plan as if the longer side of the input image had this many pixels"},
            {.name = "width-percent",
             .field = MEMBER(whatIf.widthPercent),
             .label = "What if: width in %",
             .example = "N",
             .help = "Plan as if every layer had this percentage of its channels"},
            {.name = "channels",
             .field = MEMBER(whatIf.channels),
             .label = "What if: channels",
             .example = "OP=N",
             .help = "Plan as if the operator with this index had N output channels",
             .ofOneModel = true}};
}

}  // namespace

const std::vector<Option>& optionTable() {
    static const std::vector<Option> table = [] {
        std::vector<Option> all;
        for (const auto& [group, options] : {std::pair{OptionGroup::Device, deviceOptions()},
                                             std::pair{OptionGroup::Budget, budgetOptions()},
                                             std::pair{OptionGroup::Runtime, runtimeOptions()},
                                             std::pair{OptionGroup::Shapes, shapeOptions()},
                                             std::pair{OptionGroup::Training, trainingOptions()},
                                             std::pair{OptionGroup::WhatIf, whatIfOptions()}}) {
            for (const Option& option : options) {
                all.emplace_back(option).group = group;
            }
        }
        return all;
    }();
    return table;
}

}  // namespace arenascope

#undef MEMBER
