#include "core/formats/onert_log.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "core/base/text.h"
#include "core/ir/op_names.h"

namespace arenascope {
namespace {

/// Training allocates these in this order, then its kernels' blocks, and last the layer scope.
constexpr std::array<std::string_view, 6> onertTrainingArenas{"activations", "trainable", "optimizer-state",
                                                              "backprop",    "gradient",  "disposable"};
constexpr std::string_view onertLayerScope = "layer-scope";

/// onert pads the tag in front of each message to this width.
constexpr std::size_t onertTagWidth = 16;

}  // namespace

std::string typeOfOnertName(std::string_view name) {
    std::string type;
    for (bool afterSmall = false; const unsigned char letter : name) {
        const bool isSmall = std::islower(letter) != 0;
        type += afterSmall && !isSmall ? "_" : "";
        type += static_cast<char>(std::toupper(letter));
        afterSmall = isSmall;
    }
    // These three also stand for their later forms.
    const bool isShared = type == "PAD" || type == "SELECT" || type == "LSTM";
    return isShared || opCodeNamed(type) == OpCode::CUSTOM ? "" : type;
}

bool isAddedByOnert(std::string_view name) {
    return name == "Permute" || name.ends_with("Loss");
}

void noteOnertLoss(std::string_view name, PlanningLog& planning) {
    if (name.ends_with("Loss")) {
        planning.mode = Mode::Training;
    }
    if (name == "MeanSquaredErrorLoss") {
        planning.loss = Loss::MeanSquaredError;
    } else if (name == "CategoricalCrossentropyLoss") {
        planning.loss = Loss::CrossEntropy;
    }
}

bool OnertLogReader::read(const LogLine& line) {
    constexpr int mostBrackets = 4;  // Time stamps and levels may come before the tag.
    line_ = line;
    if (readError()) {
        return true;
    }
    bool hasTag = false;
    std::string_view rest = line.text;
    for (int bracket = 0; bracket < mostBrackets; ++bracket) {
        const std::size_t open = rest.find('[');
        const std::size_t close = rest.find(']', open);
        if (close == std::string_view::npos) {
            break;
        }
        const std::string_view tag = rest.substr(open + 1, close - open - 1);
        rest = trimmed(rest.substr(close + 1));
        if (readMessage(trimmed(tag), rest)) {
            log_.runtime = Runtime::Onert;
            return true;
        }
        hasTag = hasTag || (tag.size() >= onertTagWidth && matchLogStart(tag, " @ ")->rest.empty());
    }
    // A backend that is not installed is no failure, though onert words it as one.
    return (hasTag && log_.runtime) || line.hasAny({"] Failed to load backend", "] Cannot load backend"});
}

bool OnertLogReader::readError() {
    const auto error = line_.after("Error during", " ");
    const std::size_t colon = error ? error->rest.find(" : ") : std::string_view::npos;
    if (colon == std::string_view::npos) {
        return false;
    }
    const LogLine call{error->rest.substr(0, colon)};
    if (!call.hasAny({"Session::", "nnfw_session::", "model loading", "model prepare"})) {
        return false;
    }
    log_.runtime = Runtime::Onert;
    if (call.has("::train")) {
        planning_.mode = Mode::Training;
    }
    const bool isInARun = call.has("::run") || call.text.ends_with("::train");
    const bool blamesCaller = line_.hasAny({"should be", "nvalid state", "Failed to open", "is null"});
    if (blamesCaller || !(isInARun || call.hasAny({"load", "prepare"}))) {
        return false;  // It is an alarm like any other.
    }
    if (log_.failure.cause == FailureCause::None) {
        const auto kernel = matchLogStart(error->rest.substr(colon), " : @:");
        log_.failure = {.cause = FailureCause::Refused,
                        .line = line_.number,
                        .text = line_.quoted(),
                        .operatorType = kernel ? typeOfOnertName(kernel->word) : "",
                        .isInARun = isInARun};
    }
    return true;
}

bool OnertLogReader::readMessage(std::string_view tag, std::string_view message) {
    if (tag == "Linearize") {
        return readSorted(message);
    }
    if (tag == "Compiler") {
        return readSetting(message);
    }
    if (tag == "StaticShapeInferer") {
        return readShape(message);
    }
    if (const auto graph =
            tag == "LIR" ? matchLogStart(message, "Executor generation of Subgraph #") : std::nullopt;
        graph && graph->numbers[0] >= 0 && graph->numbers[0] <= INT32_MAX) {
        progress_.graph = GraphIndex(graph->numbers[0]);
        progress_.isSorting = false;
        return true;
    }
    const bool isPlanning = (tag == "ExecutorFactory" && message.starts_with("Linearize for ")) ||
                            (tag == "TensorPlanner" && readSection(message)) ||
                            (tag == "ALLOC" && readCapacity(message)) ||
                            (tag.ends_with("_PLANNER") && readEvent(tag, message));
    if (!isPlanning) {
        return false;
    }
    if (std::exchange(progress_.isSorting, false)) {
        planning_.sorted.back().isWhole = true;
    }
    if (tag == "ExecutorFactory") {
        planning_.mode = Mode::Training;
        progress_.isSorting = true;
        planning_.sorted.push_back({.graph = progress_.graph,
                                    .isBackward = message.starts_with("Linearize for back"),
                                    .line = line_.number});
    }
    return true;
}

bool OnertLogReader::readSetting(std::string_view message) {
    if (message.starts_with("==== Compiler Options")) {
        planning_ = {.traced = std::move(planning_.traced), .compilations = planning_.compilations + 1};
        progress_ = {};
        return true;
    }
    const auto executor = matchLogStart(message, "executor : @");
    if (executor && line_.isWhole) {
        // The parallel executor plans its memory as the dataflow executor does.
        planning_.executor = executor->word == "Linear" ? Executor::Linear : Executor::Dataflow;
    }
    return executor.has_value();
}

bool OnertLogReader::readShape(std::string_view message) {
    constexpr std::size_t highestRank = 8;
    const auto start = matchLogStart(message, "%#, Static, shape : {");
    if (!start) {
        return false;
    }
    Shape shape;
    std::string_view rest = start->rest;
    for (auto size = matchLogStart(rest, " #");
         size && size->numbers[0] > 0 && size->numbers[0] <= INT32_MAX && shape.size() < highestRank;
         size = matchLogStart(rest, " #")) {
        shape.push_back(static_cast<std::int32_t>(size->numbers[0]));
        rest = size->rest;
    }
    if (matchLogStart(rest, " }")) {
        planning_.shapes.try_emplace(start->numbers[0], std::move(shape));
    }
    return true;
}

/// "%10 = @0_Conv2D(%0, %8, %9)"
bool OnertLogReader::readSorted(std::string_view message) {
    const auto call = LogLine{message}.after("@", "#_@(");
    if (!call || call->numbers[0] < 0 || call->numbers[0] > INT32_MAX) {
        return false;
    }
    if (!std::exchange(progress_.isSorting, true)) {
        planning_.mode = planning_.mode.value_or(Mode::Inference);
        planning_.sorted.push_back({.graph = progress_.graph, .line = line_.number});
    }
    noteOnertLoss(call->word, planning_);
    if (!isAddedByOnert(call->word)) {
        planning_.sorted.back().calls.push_back(
            {OperatorIndex(call->numbers[0]), typeOfOnertName(call->word), line_.number});
    }
    return true;
}

bool OnertLogReader::readSection(std::string_view message) {
    static const std::map<std::string_view, std::string_view> arenas{
        {"constant", "trainable"},       {"non-constant", "activations"}, {"gradient", "gradient"},
        {"back-propagated", "backprop"}, {"disposable", "disposable"},    {"layer", onertLayerScope}};
    const auto start = matchLogStart(message, "Start planning @");
    const auto arena = start ? arenas.find(start->word) : arenas.end();
    if (arena == arenas.end()) {
        return false;
    }
    planning_.mode = Mode::Training;
    progress_.claimingArena = arenaNamed(arena->second);
    progress_.releases.clear();
    if (arena->second == onertLayerScope && progress_.capacities >= onertTrainingArenas.size()) {
        planning_.kernelBlocks = {progress_.kernelBlocks, line_.number};
    }
    return true;
}

bool OnertLogReader::readEvent(std::string_view tag, std::string_view message) {
    static const std::map<std::string_view, Planner> planners{
        {"WIC_PLANNER", Planner::Wic}, {"FF_PLANNER", Planner::FirstFit}, {"BP_PLANNER", Planner::Bump}};
    auto event = matchLogStart(message, "@( %#)");
    event = event ? event : matchLogStart(message, "@( #)");
    if (!event || event->numbers[0] < 0) {
        return false;
    }
    if (const auto known = planners.find(tag); known != planners.end()) {
        planning_.planner = known->second;
    }
    const std::string kind = lowerCase(event->word);
    if (kind == "claim") {
        addClaim(event->numbers[0], event->rest);
    } else if (kind == "alloc") {
        addOffset(event->numbers[0], event->rest);
    } else if (kind == "release") {
        progress_.releases.push_back({event->numbers[0], line_.number});
    }
    return true;
}

/// FirstFit and Bump place a block at its claim, and WIC once it has seen all claims.
void OnertLogReader::addClaim(PlanningLog::OperandNumber operand, std::string_view figures) {
    auto fields = matchLogStart(figures, ": [+#, #sz");
    fields = fields ? fields : matchLogStart(figures, ": [#sz");
    fields = fields || !line_.isWhole ? fields : matchLogStart(figures, ": #, #");
    const auto size = fields ? figureOf(fields->numbers.back()) : std::nullopt;
    if (!size) {
        return;
    }
    const std::size_t arena = progress_.claimingArena ? *progress_.claimingArena : openArena();
    std::vector<PlanningLog::Claim>& claims = planning_.arenas[arena].claims;
    const auto offset = fields->numbers.size() > 1 ? figureOf(fields->numbers[0]) : std::nullopt;
    if (!offset) {
        progress_.unplaced.emplace(std::pair(arena, operand), claims.size());
    }
    claims.push_back({operand, *size, offset, std::exchange(progress_.releases, {})});
}

/// Disposable tensors share their operand's number, and get their offsets in the order of their claims.
void OnertLogReader::addOffset(PlanningLog::OperandNumber operand, std::string_view figures) {
    const auto fields = matchLogStart(figures, ": [+#,");
    const auto arena = fields ? arenaBeingAllocated() : std::nullopt;
    if (!arena) {
        return;
    }
    const std::pair key(*arena, operand);
    if (const auto claim = progress_.unplaced.lower_bound(key);
        claim != progress_.unplaced.end() && claim->first == key) {
        planning_.arenas[*arena].claims[claim->second].offset = figureOf(fields->numbers[0]);
        progress_.unplaced.erase(claim);
    }
}

bool OnertLogReader::readCapacity(std::string_view message) {
    const auto fields = matchLogStart(message, "allocation capacity: #");
    const auto capacity = fields && line_.isWhole ? figureOf(fields->numbers[0]) : std::nullopt;
    if (!capacity) {
        return false;
    }
    if (const auto place = arenaBeingAllocated()) {
        PlanningLog::Arena& arena = planning_.arenas[*place];
        arena.capacity = capacity;
        if (arena.name == "optimizer-state") {
            planning_.optimizer = capacity->bytes > 0_B ? Optimizer::Adam : Optimizer::Sgd;
        }
    } else {
        progress_.kernelBlocks += capacity->bytes;
    }
    ++progress_.capacities;
    progress_.releases.clear();
    return true;
}

std::optional<PlanningLog::Figure> OnertLogReader::figureOf(std::int64_t number) const {
    return number < 0 ? std::nullopt : std::optional(PlanningLog::Figure{Bytes(number), line_.number});
}

std::size_t OnertLogReader::arenaNamed(std::string_view name) {
    const auto [entry, isNew] = progress_.namedArenas.try_emplace(name, planning_.arenas.size());
    if (isNew) {
        planning_.arenas.push_back({.graph = progress_.graph, .name = std::string(name)});
    }
    return entry->second;
}

/// In inference, each backend plans an arena and allocates it before the next one begins.
std::size_t OnertLogReader::openArena() {
    std::vector<PlanningLog::Arena>& arenas = planning_.arenas;
    if (arenas.empty() || arenas.back().capacity || arenas.back().graph != progress_.graph) {
        planning_.mode = planning_.mode.value_or(Mode::Inference);
        arenas.push_back({.graph = progress_.graph});
    }
    return arenas.size() - 1;
}

/// Nothing if it is a kernel's block.
std::optional<std::size_t> OnertLogReader::arenaBeingAllocated() {
    if (!progress_.claimingArena) {
        return openArena();
    }
    if (planning_.arenas[*progress_.claimingArena].name == onertLayerScope) {
        return progress_.claimingArena;
    }
    return progress_.capacities < onertTrainingArenas.size()
               ? std::optional(arenaNamed(onertTrainingArenas[progress_.capacities]))
               : std::nullopt;
}

}  // namespace arenascope
