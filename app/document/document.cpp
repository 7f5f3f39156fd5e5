#include "app/document/document.h"

#include <QFileInfo>

#include "app/document/wording.h"
#include "core/formats/plan_json.h"
#include "core/model_file/model_reader.h"
#include "core/model_file/model_source.h"
#include "core/planning/analysis/labels.h"
#include "core/planning/options/option_changes.h"
#include "core/planning/placement.h"
#include "core/planning/search/plan_model.h"
#include "core/workflows/firmware/open_firmware.h"
#include "core/workflows/open_plan.h"

namespace arenascope {
namespace {

constexpr std::size_t mostUndoSteps = 40;

}  // namespace

Document::Document() {
    connect(&planning_, &Job::dropped, this, &Document::restoreOptions);
    connect(&planning_, &Job::failed, this, [this](const QString& message) {
        restoreOptions();
        emit failed(message);
    });
    // A converter writes its file in many pieces.
    reloadDelay_.setSingleShot(true);
    reloadDelay_.setInterval(250);
    connect(&watcher_, &QFileSystemWatcher::fileChanged, &reloadDelay_, qOverload<>(&QTimer::start));
    // Or it removes the file first, which then drops out of the watcher.
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
        if (watcher_.files().isEmpty() &&
            QFileInfo::exists(QString::fromStdString(fileBehind(path()).string()))) {
            reloadDelay_.start();
        }
    });
    connect(&reloadDelay_, &QTimer::timeout, this, &Document::reload);
}

PlanPtr Document::read(State& state, const Path& path, const PlanOptions& options,
                       const std::stop_token& stop) {
    const Path file = path.has_filename() ? path : path.parent_path();  // A package may end in a slash.
    state = {.path = std::filesystem::absolute(file), .options = options};
    if (arenascope::isSavedFirmware(file)) {
        const Firmware firmware = openFirmware({file}, options).firmware;
        state.options = firmware.options;
        state.isSavedFirmware = true;
        return firmware.plans[firmware.decidingModel()];
    }
    if (sourceKindOf(file) != SourceKind::Model) {
        PlanPtr plan = openPlan(file, options).plan;
        state.options = plan->schedule.options;
        return plan;
    }
    state.model = loadModel(file);

    state.original = state.model;
    return planModel(state.model, options, stop);
}

void Document::open(const Path& path, const PlanOptions& options) {
    change("Opening " + qText(path.filename().string()), History::Clear,
           [path, options](State& state, const std::stop_token& stop) {
               return read(state, path, options, stop);
           });
}

void Document::openOnSameDevice(const Path& path) {
    // A saved plan brings a device of its own, and a list of buffers has none.
    open(path, sourceKindOf(path) == SourceKind::Model ? device_ : PlanOptions());
}

PlanPtr Document::adopt(State& state, Sketch sketch, const PlanOptions& options,
                        const std::stop_token& stop) {
    const auto [plan, model] = planSketch(sketch, options, stop);
    state = {.path = sketch.fileName(),
             .model = model,
             .options = model ? options : plan->schedule.options,
             .original = model};
    state.sketch = std::make_shared<const Sketch>(std::move(sketch));
    return plan;
}

void Document::openSketch(const Sketch& sketch, const PlanOptions& options) {
    change("Planning", History::Clear, [sketch, options](State& state, const std::stop_token& stop) {
        return adopt(state, sketch, options, stop);
    });
}

void Document::editSketch(const std::function<void(Sketch&)>& edit) {
    PlanOptions options = asked_;
    options.training.trainableOps.clear();  // They go by indexes, which an edit shifts.
    change("Planning", History::Add, [edit, options](State& state, const std::stop_token& stop) {
        require(state.sketch != nullptr, "the sandbox is not open");
        Sketch sketch = *state.sketch;
        edit(sketch);
        return adopt(state, std::move(sketch), options, stop);
    });
}

void Document::useBoardTable(const Path& table) {
    boards_ = knownBoards(table);
    emit boardsChanged();
}

void Document::reload() {
    if (!plan() || sketch()) {
        return;
    }
    watchFile();
    PlanOptions options = model() ? asked_ : optionsOfStage(asked_, Stage::Verdict);
    // A saved plan keeps its offsets only if no planner is named.
    if (sourceKindOf(path()) == SourceKind::BufferList) {
        options.runtime.planner = asked_.runtime.planner;
    }
    // The user's own work exists nowhere else, so undoing must bring it back.
    const History history = placedByHand() || rewritten() ? History::Add : History::Clear;
    change("Reloading", history, [path = path(), options](State& state, const std::stop_token& stop) {
        return within("Reloading failed, so the plan on show is that of the earlier file",
                      [&] { return read(state, path, options, stop); });
    });
}

void Document::requireNoInput(const Path& output) const {
    if (!sketch()) {
        requireNotInput(output, filesBehind(path()));
    }
    for (const Path& input : otherInputs_) {
        requireNotInput(output, filesBehind(input));
    }
}

void Document::close() {
    planning_.abandon();
    undoable_.clear();
    redoable_.clear();
    show({});
}

void Document::setOptions(const PlanOptions& options) {
    if (!plan() || options == asked_) {
        return;
    }
    asked_ = options;
    change("Planning", History::Add, [options](State& state, const std::stop_token& stop) {
        const PlanOptions before = std::exchange(state.options, options);
        PlanPtr plan = withOptions({state.scene->plan, state.model}, before, options, stop);
        state.placedByHand =
            state.placedByHand && (!state.model || optionsOfStage(options, Stage::Schedule) ==
                                                       optionsOfStage(before, Stage::Schedule));
        return plan;
    });
}

void Document::placeWith(Planner planner) {
    asked_.runtime.planner = planner;
    change("Planning", History::Add, [options = asked_](State& state, const std::stop_token& stop) {
        PlanOptions before = std::exchange(state.options, options);
        before.runtime.planner = state.scene->plan->schedule.options.runtime.planner;  // None after a drag.
        state.placedByHand =
            std::ranges::any_of(state.scene->plan->schedule.buffers,
                                [&](const Buffer& buffer) { return state.placedByHand && buffer.pinned; });
        state.ownPlanner = false;
        return withOptions({state.scene->plan, state.model}, before, options, stop);
    });
}

void Document::placeWith(const PlannerCommand& command) {
    plannerCommand_ = command;
    change("Running your planner", History::Add, [command](State& state, const std::stop_token& stop) {
        state.placedByHand = state.ownPlanner = true;
        return withPlanner(*state.scene->plan, command, stop);
    });
}

void Document::useRewrite(const Rewrite& rewrite, const ModelPtr& of) {
    PlanOptions options = rewrite.model == of ? asked_ : rewrite.plan->schedule.options;
    options.budget = asked_.budget;
    change("Verifying", History::Add, [rewrite, of, options](State& state, const std::stop_token& stop) {
        const bool isOnUnverified = of != state.original && !state.verification.ran;
        state = {.path = state.path,
                 .model = rewrite.model,
                 .options = options,
                 .original = state.original,
                 .verification = isOnUnverified && rewrite.verification.get().ran
                                     ? state.verification
                                     : rewrite.verification.get(),
                 .sketch = state.sketch};
        return planModel(rewrite.model, options, stop);
    });
}

void Document::noteSaved(const ModelPtr& model) {
    saved_ = model;
    emit rewriteSaved();
}

void Document::openSavedPlan(const Path& path) {
    change("Opening " + qText(path.filename().string()), History::Add,
           [path](State& state, const std::stop_token&) {
               PlanPtr plan = loadPlan(path, state.model);
               state.options = plan->schedule.options;
               state.placedByHand = true;
               return plan;
           });
}

void Document::moveBuffer(BufferId buffer, Bytes offset) {
    const BufferId root = plan()->schedule.rootOf(buffer);
    if (plan()->offsets[root] == offset) {
        return;
    }
    change("Checking", History::Add, [root, offset](State& state, const std::stop_token&) {
        state.placedByHand = true;
        state.ownPlanner = false;
        return withBufferAt(*state.scene->plan, root, offset);
    });
}

void Document::setPinned(BufferId buffer, bool pinned) {
    change("Planning", History::Add, [buffer, pinned](State& state, const std::stop_token& stop) {
        Schedule schedule = state.scene->plan->schedule;
        const BufferId root = schedule.rootOf(buffer);
        schedule.options.runtime.planner = state.options.runtime.planner;
        schedule.buffers[root].pinned =
            pinned ? std::optional(state.scene->plan->offsets[root]) : std::nullopt;
        state.placedByHand = true;
        return placeSchedule(std::move(schedule), stop);
    });
}

void Document::change(const QString& label, History history,
                      std::function<PlanPtr(State&, const std::stop_token&)> change) {
    planning_.start(
        label, [this, history, before = state_, change = std::move(change)](const std::stop_token& stop) {
            State state = before;
            state.scene = std::make_shared<const TimelineScene>(change(state, stop));
            return [this, history, state] {
                redoable_.clear();
                if (history == History::Clear) {
                    undoable_.clear();
                } else {
                    undoable_.push_back(state_);
                }
                if (undoable_.size() > mostUndoSteps) {
                    undoable_.erase(undoable_.begin());
                }
                show(state);
            };
        });
}

void Document::travel(std::vector<State>& from, std::vector<State>& to) {
    if (!from.empty()) {
        planning_.abandon();
        to.push_back(state_);
        State state = std::move(from.back());
        from.pop_back();
        show(std::move(state));
    }
}

void Document::show(State state) {
    const PlanPtr before = plan();
    const bool sameFile = before && state.path == state_.path;
    const bool sameSteps =
        sameFile && before->schedule.steps.size() == state.scene->plan->schedule.steps.size();
    const bool sameBuffers =
        sameSteps && state.model == state_.model &&
        optionsOfStage(state.options, Stage::Schedule) == optionsOfStage(state_.options, Stage::Schedule) &&
        std::ranges::equal(before->schedule.buffers, state.scene->plan->schedule.buffers, {}, &Buffer::key,
                           &Buffer::key);
    const BufferId selected = sameFile ? selection_.buffer() : BufferId();
    const StepIndex step = sameSteps ? selection_.step() : StepIndex();

    // No view may meet an index of one plan while it shows the other.
    runner_.setPlan(nullptr, true);
    selection_.select({});
    selection_.hover({});
    selection_.setStep({});
    if (!sameFile) {
        otherInputs_.clear();
    }
    state_ = std::move(state);
    asked_ = state_.options;
    if (model() && (sameFile || asked_.device != DeviceOptions() || asked_.budget != BudgetOptions())) {
        assumeDevice(asked_);
    }
    runner_.setPlan(plan(), sameBuffers);
    watchFile();
    emit planChanged();
    emit runner_.changed();
    if (selected.valid()) {
        selection_.select(sameBuffers ? selected : bufferNamed(before->schedule.buffers[selected].key));
    }
    selection_.setStep(step);
    if (!sameFile && plan()) {
        emit opened();
    }
}

void Document::restoreOptions() {
    asked_ = state_.options;
    emit optionsRestored();
}

// A file that is replaced by another drops out of the watcher.
void Document::watchFile() {
    if (const QStringList watched = watcher_.files() + watcher_.directories(); !watched.isEmpty()) {
        watcher_.removePaths(watched);
    }
    if (plan() && !sketch()) {
        const Path file = fileBehind(path());
        for (const Path& watched : {file, file.parent_path()}) {
            watcher_.addPath(QString::fromStdString(watched.string()));
        }
    }
}

BufferId Document::bufferNamed(std::string_view key) const {
    return arenascope::bufferNamed(*plan(), key);
}

}  // namespace arenascope
