#pragma once

#include <QTimer>
#include <deque>

#include "app/document/breakpoints.h"
#include "app/document/job.h"
#include "app/document/selection.h"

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

    void beginNextRun();
    void resetState();

    /// `prepare` sets inputs. It runs on another thread, now and for each later plan of the same buffers.
    void setInputs(std::function<void(Execution&)> prepare);

signals:
    /// The execution has moved, or is gone.
    void changed();
    void playingChanged();
    void breakpointsChanged();
    void stopped(const QString& reason);

private:
    /// Moves the execution, and gives the reason if it stopped short.
    using Move = std::function<std::string(Execution&, const std::stop_token&)>;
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
    std::shared_ptr<std::optional<Execution>> execution_;
    std::function<void(Execution&)> prepare_;
    std::deque<Request> waiting_;
    std::optional<StepIndex> barrier_;  ///< The step that could not run.
    QString barrierReason_;
    bool showing_ = false;
    Breakpoints breakpoints_;
    QTimer player_;
    Job job_{Job::OnCancel::Finish};
};

}  // namespace arenascope
