#include "app/document/stepped_run.h"

#include "core/base/error.h"

namespace arenascope {

SteppedRun::SteppedRun(const PlanPtr& plan, RunSetup setup)
    : execution(plan->schedule.training ? setUpTraining(plan, setup.choices, {.check = true})
                                        : Execution(plan, {.check = true})),
      setup_(std::move(setup)) {
    if (setup_.weights) {
        resumeFrom(*setup_.weights, execution);
    }
    if (setup_.setInputs) {
        setup_.setInputs(execution);
    } else if (plan->schedule.training && !setup_.data.files.empty()) {
        try {
            data_ = loadDataSet(execution, setup_.data);
        } catch (const InputError& error) {
            whyNoData_ = error.what();
        }
    }
    feed();
}

void SteppedRun::feed() {
    if (data_) {
        feedBatch(execution, *data_, {.shuffle = setup_.shuffles}, setup_.batch);
    }
}

void SteppedRun::goOn() {
    execution.runToEnd();
    if (execution.plan().schedule.training) {
        lastLoss_ = execution.loss();
        setup_.weights = std::make_shared<const Checkpoint>(checkpointOf(execution, 0));
        ++setup_.batch;
        feed();
    }
    execution.beginNextRun();
}

void SteppedRun::reset() {
    setup_.weights = nullptr;
    setup_.batch = 0;
    feed();
    execution.reset();
}

}  // namespace arenascope
