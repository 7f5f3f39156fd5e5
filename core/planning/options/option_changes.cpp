#include "core/planning/options/option_changes.h"

#include <algorithm>

#include "core/base/sentence.h"
#include "core/planning/options/runtime_traits.h"

namespace arenascope {
namespace {

PlanOptions clearedWhere(PlanOptions options, const std::function<bool(const Option&)>& isDropped) {
    for (const Option& option : optionTable()) {
        if (isDropped(option)) {
            option.clear(options);
        }
    }
    return options;
}

}  // namespace

bool hasOption(Runtime runtime, const Option& option) {
    const RuntimeTraits& traits = traitsOf(runtime);
    return option.onlySomeRuntimes ? std::ranges::count(traits.options, option.name) > 0
                                   : std::ranges::count(traits.lacks, option.name) == 0;
}

std::optional<Bytes> fixedAlignmentOf(const PlanOptions& options) {
    const std::map<Mode, Bytes>& fixed = traitsOf(options).fixedAlignment;
    const auto found = fixed.find(options.training.mode);
    return found == fixed.end() ? std::nullopt : std::optional(found->second);
}

PlanOptions onRuntime(PlanOptions options, Runtime runtime) {
    options.runtime.name = runtime;
    if (fixedAlignmentOf(options)) {
        options.runtime.alignment.reset();
    }
    options.runtime.planner.reset();
    if (!traitsOf(runtime).trainsParts) {
        for (auto& [op, part] : options.training.trainableOps) {
            part = TrainedPart::All;
        }
    }
    return clearedWhere(std::move(options),
                        [&](const Option& option) { return !hasOption(runtime, option); });
}

PlanOptions withMode(PlanOptions options, Runtime current, Mode mode) {
    options.training.mode = mode;
    if (mode == Mode::Inference) {
        return clearedWhere(std::move(options), &Option::onlyTraining);
    }
    options.runtime.executor = Executor::Linear;
    return traitsOf(current).trains ? options : onRuntime(std::move(options), Runtime::Ideal);
}

PlanOptions withTrained(PlanOptions options, TrainableOps trained, OperatorIndex op,
                        std::optional<TrainedPart> part) {
    if (part) {
        trained[op] = *part;
    } else {
        trained.erase(op);
    }
    require(!trained.empty(), "training needs one operator at least; tick another one first");
    options.training.trainLayers.reset();
    options.training.trainableOps = std::move(trained);
    return options;
}

PlanOptions withCure(PlanOptions options, const OptionMention& cure) {
    const PlanOptions before = options;
    optionNamed(cure.name).set(options, cure.value);
    if (options.training.trainLayers != before.training.trainLayers) {
        options.training.trainableOps.clear();
    }
    const std::optional<Runtime> runtime = options.runtime.name;
    return runtime && runtime != before.runtime.name ? onRuntime(std::move(options), *runtime) : options;
}

PlanOptions forAnotherModel(PlanOptions options) {
    return clearedWhere(std::move(options), &Option::ofOneModel);
}

DeviceOptions withSuitableSdk(DeviceOptions device) {
    const auto offered = kernelsOffered(device.sdkOfBoard, device.cpu.value_or(Cpu::Host));
    if (device.kernels ? std::ranges::count(offered, device.kernels) == 0 : offered.empty()) {
        device.sdkOfBoard = Sdk::Upstream;
    }
    return device;
}

PlanOptions onBoard(PlanOptions options, const Board& board) {
    require(board.problem.empty() || options.device.cpu, "{}; or give {}", board.problem, mention("cpu"));
    options.device.board = board.name;
    options.device.cpu = options.device.cpu ? options.device.cpu : board.cpu;
    options.device.sdkOfBoard = board.sdk.value_or(Sdk::Upstream);
    options.device = withSuitableSdk(options.device);
    BudgetOptions& budget = options.budget;
    const bool hasOwnRam = budget.limitsRam();
    if (!hasOwnRam) {
        budget.ram = board.ram;
        budget.banks = board.banks;
    }
    budget.flash = budget.flash ? budget.flash : board.flash;
    if (budget.modelIn.empty() && !board.modelIn.empty()) {
        budget.modelIn = hasOwnRam ? std::string(modelInRam) : board.modelIn;
    }
    return options;
}

PlanOptions onNamedBoard(const PlanOptions& options, const Path& usersTable) {
    require(!options.budget.ram || options.budget.banks.empty(), "give either {} or {}, not both",
            mention("budget"), mention("bank"));
    return options.device.board.empty()
               ? options
               : onBoard(options, boardNamed(knownBoards(usersTable), options.device.board));
}

PlanOptions withoutDevice(PlanOptions options) {
    options.device = {};
    options.budget = {.reserve = options.budget.reserve, .flashReserve = options.budget.flashReserve};
    return options;
}

PlanOptions optionsOfStage(const PlanOptions& options, Stage stage) {
    return clearedWhere(options, [&](const Option& option) { return option.stage != stage; });
}

}  // namespace arenascope
