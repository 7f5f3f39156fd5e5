#include "app/window/document.h"

#include "app/views/wording.h"
#include "core/formats/plan_json.h"
#include "core/formats/plan_source.h"
#include "core/ir/model_reader.h"
#include "core/planning/placement.h"
#include "core/planning/search/plan_model.h"

namespace arenascope {
namespace {

constexpr std::size_t mostUndoSteps = 40;

/// Without the options that change no lifetime and no size.
PlanOptions schedulingOptions(PlanOptions options) {
    options.planner.reset();
    options.budget.reset();
    options.reserve = 0_B;
    return options;
}

bool holdsNoModel(const Path& path) {
    return extensionOf(path) == ".json" || extensionOf(path) == ".csv";
}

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
    connect(&reloadDelay_, &QTimer::timeout, this, &Document::reload);
}

void Document::open(const Path& path, const PlanOptions& options) {
    change("Opening " + qText(path.filename().string()), History::Clear,
           [path, options](State& state, const std::stop_token& stop) {
               state = {.path = std::filesystem::absolute(path), .options = options};
               if (holdsNoModel(path)) {
                   PlanPtr plan = openPlan(path, options).plan;
                   state.options = plan->schedule.options;
                   return plan;
               }
               // A mapped file that is cut short while it is open would take the program down.
               const ModelPtr mapped = loadModel(path);
               state.model = parseModel(copyToSharedData(mapped->file.bytes), mapped->name);
               return planModel(state.model, options, stop);
           });
}

void Document::reload() {
    if (plan()) {
        watchFile();
        open(path(), model() ? asked_ : PlanOptions{.budget = asked_.budget, .reserve = asked_.reserve});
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
        if (state.model && (!state.placedByHand || schedulingOptions(options) != schedulingOptions(before))) {
            state.placedByHand = false;
            return planModel(state.model, options, stop);
        }
        Schedule schedule = state.scene->plan->schedule;
        schedule.options.budget = options.budget;
        schedule.options.reserve = options.reserve;
        if (options.planner == before.planner) {
            return makePlan(std::move(schedule), {.ofBuffers = state.scene->plan->offsets});
        }
        schedule.options.planner = options.planner.value_or(Planner::Optimal);
        return placeSchedule(std::move(schedule), stop);
    });
}

void Document::useModel(const ModelPtr& model, const PlanOptions& options) {
    change("Planning", History::Add, [model, options](State& state, const std::stop_token& stop) {
        state = {.path = state.path, .model = model, .options = options, .rewritten = true};
        return planModel(model, options, stop);
    });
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
        Schedule schedule = state.scene->plan->schedule;
        Offsets offsets{.ofBuffers = state.scene->plan->offsets};
        offsets.ofBuffers[root] = offset;
        if (std::optional<Bytes>& pinned = schedule.buffers[root].pinned) {
            pinned = offset;
        }
        state.placedByHand = true;
        return makePlan(std::move(schedule), std::move(offsets));
    });
}

void Document::setPinned(BufferId buffer, bool pinned) {
    change("Planning", History::Add, [buffer, pinned](State& state, const std::stop_token& stop) {
        Schedule schedule = state.scene->plan->schedule;
        const BufferId root = schedule.rootOf(buffer);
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
    const bool sameBuffers = sameSteps && state.model == state_.model &&
                             schedulingOptions(state.options) == schedulingOptions(state_.options);
    const BufferId selected = sameFile ? selection_.buffer() : BufferId();
    const StepIndex step = sameSteps ? selection_.step() : StepIndex();

    // No view may meet an index of one plan while it shows the other.
    runner_.setPlan(nullptr, true);
    selection_.select({});
    selection_.hover({});
    selection_.setStep({});
    state_ = std::move(state);
    asked_ = state_.options;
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
    if (!watcher_.files().isEmpty()) {
        watcher_.removePaths(watcher_.files());
    }
    if (plan()) {
        watcher_.addPath(QString::fromStdString(path().string()));
    }
}

BufferId Document::bufferNamed(std::string_view key) const {
    const auto& buffers = plan()->schedule.buffers;
    for (const auto field : {&Buffer::key, &Buffer::name}) {
        if (const auto found = std::ranges::find(buffers, key, field); found != buffers.end()) {
            return BufferId(found - buffers.begin());
        }
    }
    return {};
}

}  // namespace arenascope
