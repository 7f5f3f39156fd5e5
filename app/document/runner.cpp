#include "app/document/runner.h"

#include <QScopedValueRollback>

#include "app/document/wording.h"

namespace arenascope {
namespace {

std::string stepAndTest(Execution& execution, const Breakpoints& breakpoints) {
    const std::size_t knownFaults = execution.faults().size();
    execution.step();
    return breakpoints.reasonToStop(execution, knownFaults);
}

}  // namespace

Runner::Runner(Selection& selection) : selection_(selection) {
    connect(&selection, &Selection::stepChanged, this, &Runner::follow);
    connect(&player_, &QTimer::timeout, this, &Runner::playOneStep);
}

void Runner::setPlan(PlanPtr plan, bool sameBuffers) {
    job_.abandon();
    setPlaying(false);
    waiting_.clear();
    plan_ = std::move(plan);
    execution_ = std::make_shared<std::optional<Execution>>();
    barrier_ = plan_ && plan_->schedule.model ? std::nullopt : std::optional(StepIndex());
    barrierReason_ = "This plan has no model, so nothing can run.";
    if (!sameBuffers) {
        prepare_ = {};
        breakpoints_ = breakpoints_.withoutPlaces();
        emit breakpointsChanged();
    }
}

const Execution* Runner::execution() const {
    const bool rests = !job_.busy() && execution_ && execution_->has_value();
    return rests && (*execution_)->lastStep() == selection_.step() ? &**execution_ : nullptr;
}

QString Runner::refusal() const {
    if (barrier_ && selection_.step() >= *barrier_) {
        return barrierReason_;
    }
    const bool missed = !job_.busy() && execution_ && execution_->has_value() && execution() == nullptr;
    return missed ? "This run has not reached this step." : "";
}

void Runner::editBreakpoints(const std::function<void(Breakpoints&)>& edit) {
    edit(breakpoints_);
    emit breakpointsChanged();
}

bool Runner::detached() const {
    return !refusal().isEmpty();
}

void Runner::shift(std::int32_t distance) {
    if (plan_) {
        selection_.setStep(
            std::clamp(selection_.step() + distance, StepIndex(), plan_->schedule.steps.nextIndex() - 1));
    }
}

void Runner::moveByOne(void (Execution::*move)(), std::int32_t direction) {
    if (detached()) {
        shift(direction);
        return;
    }
    enqueue({[move](Execution& execution, const std::stop_token&) {
        (execution.*move)();
        return "";
    }});
}

void Runner::resume() {
    if (detached()) {
        shift(limits::steps);
        return;
    }
    enqueue({[breakpoints = breakpoints_](Execution& execution, const std::stop_token& stop) {
        std::string reason;
        while (reason.empty() && !execution.finished() && !stop.stop_requested()) {
            reason = stepAndTest(execution, breakpoints);
        }
        return reason;
    }});
}

void Runner::setPlaying(bool playing) {
    if (playing && plan_) {
        if (selection_.step() + 1 == plan_->schedule.steps.nextIndex()) {
            rewind();
        }
        // A whole run takes about eight seconds to watch.
        player_.start(std::clamp(8000 / std::max(plan_->schedule.steps.nextIndex().value, 1), 16, 450));
    } else {
        player_.stop();
    }
    emit playingChanged();
}

void Runner::playOneStep() {
    const Execution* resting = execution();
    const bool atEnd =
        resting != nullptr ? resting->finished() : selection_.step() + 1 == plan_->schedule.steps.nextIndex();
    if (job_.busy()) {
        return;
    }
    if (atEnd) {
        setPlaying(false);
    } else if (detached()) {
        shift(1);
    } else {
        enqueue({[breakpoints = breakpoints_](Execution& execution, const std::stop_token&) {
            return stepAndTest(execution, breakpoints);
        }});
    }
}

void Runner::beginNextRun() {
    enqueue({[](Execution& execution, const std::stop_token&) {
        execution.runToEnd();
        execution.beginNextRun();
        return "A new run begins, with the state and the weights that the last one left.";
    }});
}

void Runner::resetState() {
    enqueue({[](Execution& execution, const std::stop_token&) {
        execution.reset();
        return "State and weights are back at their first values.";
    }});
}

void Runner::setInputs(std::function<void(Execution&)> prepare) {
    prepare_ = std::move(prepare);
    setPlan(plan_, true);
    follow();
}

void Runner::follow() {
    if (showing_ || !plan_) {
        return;
    }
    waiting_.clear();
    const StepIndex target = selection_.step();
    if (barrier_ && target >= *barrier_) {
        job_.cancel();
        emit changed();
        return;
    }
    const auto move = [target](Execution& execution, const std::stop_token& stop) {
        if (execution.lastStep() != target && (!target.valid() || execution.trace().calls[target] > 0)) {
            execution.rewind();
        }
        while (execution.lastStep() != target && !execution.finished() && !stop.stop_requested()) {
            execution.step();
        }
        return "";
    };
    job_.cancel();
    enqueue({move, false});
}

void Runner::enqueue(Request request) {
    constexpr std::size_t mostWaiting = 64;  // A key that is held down must not run on for long.
    if (plan_ && plan_->schedule.model && waiting_.size() < mostWaiting) {
        waiting_.push_back(std::move(request));
        startNext();
    }
}

void Runner::startNext() {
    if (job_.busy() || waiting_.empty()) {
        return;
    }
    const Request request = std::move(waiting_.front());
    waiting_.pop_front();
    job_.start("Running",
               [this, request, plan = plan_, execution = execution_,
                prepare = prepare_](const std::stop_token& stop) -> Job::Finish {
                   std::string reason;
                   bool broke = false;
                   try {
                       if (!execution->has_value()) {
                           execution->emplace(plan, ExecutionOptions{.check = true});
                           if (prepare) {
                               prepare(**execution);
                           }
                       }
                       reason = request.move(**execution, stop);
                   } catch (const std::exception& error) {
                       reason = error.what();
                       broke = true;
                   }
                   return [this, leads = request.leads, reason, broke] { finish(leads, reason, broke); };
               });
}

void Runner::finish(bool leads, const std::string& reason, bool broke) {
    if (broke) {
        barrier_ = execution_->has_value() ? (*execution_)->nextStep() : StepIndex();
        barrierReason_ = qText(reason);
    }
    const bool overtaken = !waiting_.empty() && !waiting_.front().leads;
    if (leads && !overtaken) {
        showStep(broke ? std::max(*barrier_, selection_.step()) : (*execution_)->lastStep());
    }
    if (!reason.empty()) {
        setPlaying(false);
        emit stopped(qText(reason));
    }
    emit changed();
    startNext();
}

void Runner::showStep(StepIndex step) {
    const QScopedValueRollback ownChange(showing_, true);
    selection_.setStep(step);
}

}  // namespace arenascope
