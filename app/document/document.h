#pragma once

#include <QFileSystemWatcher>

#include "app/document/runner.h"
#include "app/document/timeline_scene.h"
#include "core/devices/boards.h"
#include "core/rewrite/rewrite.h"
#include "core/workflows/own_planner.h"
#include "core/workflows/sandbox/sketch.h"

namespace arenascope {

/// The open file, its plan, and what all views share. Every change plans off the UI thread and ends in
/// `planChanged` or in `failed`; after a failure everything is as it was.
class Document : public QObject {
    Q_OBJECT

public:
    Document();

    [[nodiscard]] const Path& path() const { return state_.path; }

    /// As loaded. Null for a saved plan and for a list of buffers.
    [[nodiscard]] const ModelPtr& model() const { return state_.model; }

    /// The file's own model, also while a rewrite of it is on show.
    [[nodiscard]] const ModelPtr& originalModel() const { return state_.original; }

    /// As the user asked for them; the plan's own have their defaults filled in.
    [[nodiscard]] const PlanOptions& options() const { return asked_; }

    /// Null while nothing is open.
    [[nodiscard]] PlanPtr plan() const { return state_.scene ? state_.scene->plan : nullptr; }
    [[nodiscard]] const ScenePtr& scene() const { return state_.scene; }

    /// The file holds several models. The plan on show is that of the one which sets the size.
    [[nodiscard]] bool isSavedFirmware() const { return state_.isSavedFirmware; }

    /// The offsets are the user's or a saved plan's, and no longer the planner's.
    [[nodiscard]] bool placedByHand() const { return state_.placedByHand; }

    /// The offsets are those that the user's planner command gave.
    [[nodiscard]] bool placedByOwnPlanner() const {
        return state_.ownPlanner && state_.placedByHand && !plan()->schedule.options.runtime.planner;
    }

    /// The model is a remedy's, and not the open file's.
    [[nodiscard]] bool rewritten() const { return state_.model != state_.original; }
    [[nodiscard]] bool hasUnsavedRewrite() const { return rewritten() && saved_.lock() != model(); }
    void noteSaved(const ModelPtr& model);

    /// Null unless the sandbox is open. It is in no file, so `path` is then only a name.
    [[nodiscard]] const std::shared_ptr<const Sketch>& sketch() const { return state_.sketch; }
    void openSketch(const Sketch& sketch, const PlanOptions& options);

    /// `edit` runs on another thread, on a copy.
    void editSketch(const std::function<void(Sketch&)>& edit);

    [[nodiscard]] Selection& selection() { return selection_; }
    [[nodiscard]] Runner& runner() { return runner_; }
    [[nodiscard]] Job& planning() { return planning_; }

    /// A model, an nnpackage (whose model becomes the open file), a saved plan or a list of buffers.
    void open(const Path& path, const PlanOptions& options = {});
    /// The same with the device and the budget that were last used.
    void openOnSameDevice(const Path& path);
    void assumeDevice(const PlanOptions& options) {
        device_ = {.device = options.device, .budget = options.budget};
    }
    [[nodiscard]] const PlanOptions& assumedDevice() const { return device_; }

    /// The built-in boards, after those of the user's table.
    [[nodiscard]] const std::vector<Board>& boards() const { return boards_; }
    void useBoardTable(const Path& table);

    void reload();
    void close();

    /// A file that was read for the open one: data, a plan, a base to compare with.
    void noteInput(const Path& file) { otherInputs_.insert(file); }
    /// Refuses an output that would replace the open file, or one of those.
    void requireNoInput(const Path& output) const;

    void setOptions(const PlanOptions& options);

    /// Also where that planner was chosen already, and a buffer has been moved since.
    void placeWith(Planner planner);

    /// Lets a program of the user's own place the buffers.
    void placeWith(const PlannerCommand& command);

    /// The last one that was given. It outlasts the open file, but only runs when the user asks.
    [[nodiscard]] const PlannerCommand& plannerCommand() const { return plannerCommand_; }

    /// Shows a rewrite of the model on show, or of the file's own, if it passes its verification.
    void useRewrite(const Rewrite& rewrite, const ModelPtr& of);
    /// Of the rewrite on show, or of an earlier one under it that could not be run.
    [[nodiscard]] const Verification& verification() const { return state_.verification; }
    /// A plan that was saved for the open model, and can then be run.
    void openSavedPlan(const Path& path);

    /// Every other buffer stays where it is, so the plan may break.
    void moveBuffer(BufferId buffer, Bytes offset);

    /// Pins the buffer where it lies, or frees it, and lets the planner place the others again.
    void setPinned(BufferId buffer, bool pinned);

    [[nodiscard]] bool canUndo() const { return !undoable_.empty(); }
    [[nodiscard]] bool canRedo() const { return !redoable_.empty(); }
    void undo() { travel(undoable_, redoable_); }
    void redo() { travel(redoable_, undoable_); }

    /// Invalid if the plan has no buffer with that key, or else that name or label.
    [[nodiscard]] BufferId bufferNamed(std::string_view key) const;

signals:
    void planChanged();
    void boardsChanged();
    void rewriteSaved();
    void opened();  ///< Follows `planChanged` if the file is another one.

    /// The options are those of the open plan again.
    void optionsRestored();
    void failed(const QString& message);

private:
    struct State {
        Path path;
        ModelPtr model;
        PlanOptions options;
        ScenePtr scene;
        bool placedByHand = false;
        ModelPtr original;
        Verification verification;
        bool isSavedFirmware = false;
        bool ownPlanner = false;
        std::shared_ptr<const Sketch> sketch;
    };
    enum class History : std::int8_t { Add, Clear };

    static PlanPtr read(State& state, const Path& path, const PlanOptions& options,
                        const std::stop_token& stop);
    static PlanPtr adopt(State& state, Sketch sketch, const PlanOptions& options,
                         const std::stop_token& stop);

    /// `change` gets a copy of the state, on another thread, and gives the new plan.
    void change(const QString& label, History history,
                std::function<PlanPtr(State&, const std::stop_token&)> change);
    void show(State state);
    void travel(std::vector<State>& from, std::vector<State>& to);
    void restoreOptions();
    void watchFile();

    State state_;
    PlanOptions asked_;
    PlanOptions device_;
    PlannerCommand plannerCommand_;
    std::vector<Board> boards_ = builtInBoards();
    std::set<Path> otherInputs_;
    std::weak_ptr<const Model> saved_;
    std::vector<State> undoable_;
    std::vector<State> redoable_;
    Selection selection_;
    Runner runner_{selection_};
    QFileSystemWatcher watcher_;
    QTimer reloadDelay_;
    Job planning_;
};

}  // namespace arenascope
