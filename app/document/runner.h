#pragma once

#include <QTimer>
#include <deque>

#include "app/document/breakpoints.h"
#include "app/document/job.h"
#include "app/document/selection.h"
#include "app/document/stepped_run.h"

namespace arenascope {

/// Keeps a checked Execution at the Selection's current step, off the UI thread. Where nothing can run (no
/// model, or an operator without a kernel) the current step moves all the same.
class Runner : public QObject {
    Q_OBJECT

public:
    explicit Runner(Selection& selection);

    /// Starts afresh. Inputs and breakpoints stay if `sameBuffers`.
    void setPlan(PlanPtr plan, bool sameBuffers);

    /// Null unless it stands still at the current step.
    [[nodiscard]] const Execution* execution() const;

    /// Why there are no values at the current step, if the run cannot get there.
    [[nodiscard]] QString refusal() const;

    [[nodiscard]] Job& job() { return job_; }
    [[nodiscard]] bool playing() const { return player_.isActive(); }
    [[nodiscard]] const Breakpoints& breakpoints() const { return breakpoints_; }
    void editBreakpoints(const std::function<void(Breakpoints&)>& edit);

    void step() { moveByOne(&Execution::step, 1); }
    void stepOver() { moveByOne(&Execution::stepOver, 1); }
    void stepBack() { moveByOne(&Execution::stepBack, -1); }
    void rewind() { selection_.setStep({}); }

    /// These two stop at breakpoints.
    void resume();
    void setPlaying(bool playing);

    void beginNextRun(std::int32_t runs = 1);
    void resetState();

    /// Of the current run. The inputs, the weights and the batch stay for each later plan of the same
    /// buffers.
    [[nodiscard]] const RunSetup& setup() const { return setup_; }

    /// Starts afresh from the changed setup, and runs to the current step.
    void editSetup(const std::function<void(RunSetup&)>& edit);

    /// 0 if there is no data, or nothing has run with it yet.
    [[nodiscard]] std::int64_t batchesPerEpoch() const { return batchesPerEpoch_; }
    [[nodiscard]] const QString& whyNoData() const { return whyNoData_; }

signals:
    /// The execution has moved, or is gone.
    void changed();
    /// A training step has been run to its end, and `setup` has its weights.
    void batchTrained(float loss);
    void playingChanged();
    void breakpointsChanged();
    void stopped(const QString& reason);

private:
    /// Moves the execution, and gives the reason if it stopped short.
    using Move = std::function<std::string(SteppedRun&, const std::stop_token&)>;
    struct Request {
        Move move;
        bool leads = true;  ///< The current step follows the execution, and not the other way round.
    };

    [[nodiscard]] bool detached() const;
    void moveByOne(void (Execution::*move)(), std::int32_t direction);
    void shift(std::int32_t distance);
    void follow();
    void enqueue(Request request);
    void startNext();
    void finish(bool leads, const std::string& reason, bool broke);
    void showStep(StepIndex step);
    void playOneStep();

    Selection& selection_;
    PlanPtr plan_;
    std::shared_ptr<std::optional<SteppedRun>> run_;
    RunSetup setup_;
    std::int64_t batchesPerEpoch_ = 0;
    QString whyNoData_;
    std::deque<Request> waiting_;
    std::optional<StepIndex> barrier_;  ///< The step that could not run.
    QString barrierReason_;
    bool showing_ = false;
    Breakpoints breakpoints_;
    QTimer player_;
    Job job_{Job::OnCancel::Finish};
};

}  // namespace arenascope
