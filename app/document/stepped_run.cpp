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
    } else if (!TokenFeed::refusalOf(plan->schedule)) {
        const std::int32_t reached = std::exchange(setup_.position, 0);
        tokens_.emplace(execution).begin(execution, setup_.tokens.front());
        while (setup_.position < reached && goOn()) {
        }
    }
    feed();
}

void SteppedRun::feed() {
    if (data_) {
        feedBatch(execution, *data_, {.shuffle = setup_.shuffles}, setup_.batch);
    }
}

bool SteppedRun::goOn() {
    execution.runToEnd();
    if (tokens_) {
        if (setup_.position + 1 >= tokens_->decoder().context) {
            return false;
        }
        const std::int32_t likeliest = likeliestToken(tokens_->finish(execution));
        if (++setup_.position == std::ssize(setup_.tokens)) {
            setup_.tokens.push_back(likeliest);
        }
        tokens_->begin(execution, setup_.tokens[setup_.position]);
        return true;
    }
    if (execution.plan().schedule.training) {
        lastLoss_ = execution.loss();
        setup_.weights = std::make_shared<const Checkpoint>(checkpointOf(execution, 0));
        ++setup_.batch;
        feed();
    }
    execution.beginNextRun();
    return true;
}

void SteppedRun::reset() {
    setup_.weights = nullptr;
    setup_.batch = 0;
    feed();
    execution.reset();
    if (tokens_) {
        setup_.position = 0;
        tokens_.emplace(execution).begin(execution, setup_.tokens.front());
    }
}

}  // namespace arenascope
