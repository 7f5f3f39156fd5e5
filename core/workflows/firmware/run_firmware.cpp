#include "core/workflows/firmware/run_firmware.h"

#include <algorithm>

namespace arenascope {

FirmwareRun::FirmwareRun(const Firmware& firmware, ExecutionOptions options)
    : firmware_(firmware), outputs_(firmware.plans.size()) {
    require(firmware.options.training.mode == Mode::Inference,
            "`run` takes an inference plan; use `train` for training");
    if (options.check && !firmware.sole()) {
        for (const PlanPtr& plan : firmware.plans) {
            alone_.emplace_back(plan, options);
        }
    }
    if (firmware.shared && !firmware.sole()) {
        require(firmware.shared->head <= options.memoryLimit, "running it takes more than the limit of {}",
                roundedSize(options.memoryLimit));
        head_.resize(firmware.shared->head.count());
        options.lentArena = head_;
    }
    for (const PlanPtr& plan : firmware.plans) {
        inTurn_.emplace_back(plan, options);
    }
}

void FirmwareRun::setInput(std::size_t model, std::size_t index, ConstData data) {
    inTurn_[model].setInput(index, data);
    if (!alone_.empty()) {
        alone_[model].setInput(index, data);
    }
}

void FirmwareRun::runRound(const std::function<void(const Execution&, BufferId)>& onResult) {
    for (std::size_t model = 0; model < inTurn_.size(); ++model) {
        if (!alone_.empty()) {
            checkState(model);
        }
        Execution& execution = inTurn_[model];
        if (onResult) {
            execution.beginNextRun();
            execution.runToEnd([&](BufferId result) { onResult(execution, result); });
        } else {
            execution.run();
        }
        for (const ReadFault& fault : execution.faults()) {
            faults_.push_back(firmware_.sole()
                                  ? fault.message
                                  : fmt::format("{}: {}", firmware_.nameOf(model), fault.message));
        }
        const Schedule& schedule = firmware_.plans[model]->schedule;
        outputs_[model].clear();
        for (std::size_t index = 0; index < schedule.model->graphs[schedule.entry].outputs.size(); ++index) {
            outputs_[model].push_back(inTurn_[model].output(index));
        }
        if (!alone_.empty()) {
            checkRun(model);
        }
    }
}

void FirmwareRun::checkState(std::size_t model) {
    const auto& buffers = firmware_.plans[model]->schedule.buffers;
    for (const BufferId id : buffers.indexes()) {
        if (buffers[id].storage == Storage::Carried &&
            !std::ranges::equal(inTurn_[model].valueOf(id).data, alone_[model].valueOf(id).data)) {
            faults_.push_back(fmt::format("{}: another model has overwritten its state {}",
                                          firmware_.nameOf(model), buffers[id].key));
        }
    }
}

void FirmwareRun::checkRun(std::size_t model) {
    alone_[model].run();
    for (std::size_t index = 0; index < outputs_[model].size(); ++index) {
        if (outputs_[model][index] != alone_[model].output(index)) {
            faults_.push_back(fmt::format("{}: output {} differs from what the model gives alone",
                                          firmware_.nameOf(model), index));
        }
    }
}

}  // namespace arenascope
