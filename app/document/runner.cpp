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
    run_ = std::make_shared<std::optional<SteppedRun>>();
    barrier_ = plan_ && plan_->schedule.model ? std::nullopt : std::optional(StepIndex());
    barrierReason_ = "This plan has no model, so nothing can run.";
    if (!sameBuffers) {
        setup_ = {.data = setup_.data, .choices = setup_.choices};
        batchesPerEpoch_ = 0;
        whyNoData_.clear();
        breakpoints_ = breakpoints_.withoutPlaces();
        emit breakpointsChanged();
    }
}

const Execution* Runner::execution() const {
    const bool rests = !job_.busy() && run_ && run_->has_value();
    return rests && (*run_)->execution.lastStep() == selection_.step() ? &(*run_)->execution : nullptr;
}

QString Runner::refusal() const {
    if (barrier_ && selection_.step() >= *barrier_) {
        return barrierReason_;
    }
    const bool missed = !job_.busy() && run_ && run_->has_value() && execution() == nullptr;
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
    enqueue({[move](SteppedRun& run, const std::stop_token&) {
        (run.execution.*move)();
        return "";
    }});
}

void Runner::resume() {
    if (detached()) {
        shift(limits::steps);
        return;
    }
    enqueue({[breakpoints = breakpoints_](SteppedRun& run, const std::stop_token& stop) {
        std::string reason;
        while (reason.empty() && !run.execution.finished() && !stop.stop_requested()) {
            reason = stepAndTest(run.execution, breakpoints);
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
        enqueue({[breakpoints = breakpoints_](SteppedRun& run, const std::stop_token&) {
            return stepAndTest(run.execution, breakpoints);
        }});
    }
}

void Runner::beginNextRun(std::int32_t runs) {
    enqueue({[runs](SteppedRun& run, const std::stop_token& stop) {
        for (std::int32_t done = 0; done < runs && !stop.stop_requested(); ++done) {
            if (!run.goOn()) {
                return "The context is full.";
            }
        }
        return run.decodes() ? "The next token begins, with the cache that the others left."
                             : "A new run begins, with the state and the weights that the last one left.";
    }});
}

void Runner::resetState() {
    enqueue({[](SteppedRun& run, const std::stop_token&) {
        run.reset();
        return "State and weights are back at their first values.";
    }});
}

void Runner::editSetup(const std::function<void(RunSetup&)>& edit) {
    edit(setup_);
    setPlan(plan_, true);
    whyNoData_.clear();
    if (selection_.step().valid()) {
        follow();
    }
    emit changed();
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
    const auto move = [target](SteppedRun& run, const std::stop_token& stop) {
        run.execution.runTo(target, stop);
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
               [this, request, plan = plan_, run = run_,
                setup = setup_](const std::stop_token& stop) -> Job::Finish {
                   std::string reason;
                   bool broke = false;
                   try {
                       if (!run->has_value()) {
                           run->emplace(plan, setup);
                       }
                       reason = request.move(**run, stop);
                   } catch (const std::exception& error) {
                       reason = error.what();
                       broke = true;
                   }
                   return [this, leads = request.leads, reason, broke] { finish(leads, reason, broke); };
               });
}

void Runner::finish(bool leads, const std::string& reason, bool broke) {
    if (broke) {
        barrier_ = run_->has_value() ? (*run_)->execution.nextStep() : StepIndex();
        barrierReason_ = qText(reason);
    }
    if (run_->has_value()) {
        const SteppedRun& run = **run_;
        const bool hasTrained = run.setup().batch > setup_.batch;
        setup_ = run.setup();
        batchesPerEpoch_ = run.batchesPerEpoch();
        whyNoData_ = qText(run.whyNoData());
        if (hasTrained) {
            emit batchTrained(run.lastLoss());
        }
    }
    const bool overtaken = !waiting_.empty() && !waiting_.front().leads;
    if (leads && !overtaken) {
        showStep(broke ? std::max(*barrier_, selection_.step()) : (*run_)->execution.lastStep());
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
