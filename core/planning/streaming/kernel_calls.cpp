#include "core/planning/streaming/kernel_calls.h"

#include "core/base/error.h"
#include "core/planning/streaming/kernel_choice.h"
#include "core/planning/streaming/training_calls.h"

namespace arenascope {
namespace {

RowProgram streamedProgramOf(const Schedule& schedule) {
    if (!schedule.training) {
        return rowProgramFor(*schedule.model, schedule.options);
    }
    const auto whole = std::ranges::find_if(schedule.steps, [](const Step& step) { return !step.rows; });
    if (whole == schedule.steps.begin()) {
        return {};
    }
    require(whole != schedule.steps.end() && whole->op.valid(), "no operator follows the frozen part");
    return rowProgramFor(modelBefore(*schedule.model, schedule.entry, whole->op), schedule.options);
}

}  // namespace

CallOperand operandIn(const Schedule& schedule, BufferId id, ByteRange ofTensor) {
    if (ofTensor.empty()) {
        return {};
    }
    if (!id.valid() || !schedule.buffers[id].arena.valid() ||
        !schedule.buffers[id].held().contains(ofTensor)) {
        fail("the plan has no block for bytes {} to {} of an operand", ofTensor.begin, ofTensor.end - 1_B);
    }
    const Bytes start = schedule.buffers[id].held().begin;
    return {id, {ofTensor.begin - start, ofTensor.end - start}};
}

KernelCalls::KernelCalls(const Schedule& schedule)
    : program(streamedProgramOf(schedule)), schedule_(schedule) {
    for (const LayerIndex layer : program.layers.indexes()) {
        layers_[{program.layers[layer].op, program.layers[layer].slot}] = layer;
    }
}

std::vector<KernelCall> KernelCalls::of(StepIndex index) const {
    const Step& step = schedule_.steps[index];
    if (!step.rows && schedule_.training) {
        return trainingCallsOf(schedule_, step);
    }
    const auto output = std::ranges::find(step.operands, Port::Output, &Operand::port);
    const bool hasOutput = output != step.operands.end();
    const auto found = layers_.find({step.op, hasOutput ? output->slot : 0});
    require(found != layers_.end() && step.rows, "a compiled program has no such layer");
    const RowLayer& layer = program.layers[found->second];
    const Range rows = *step.rows;
    require(!rows.empty() && rows.begin >= 0 && rows.end <= layer.rows, "its layer has no such rows");
    const auto outputOf = [&](Range made) {
        return operandIn(schedule_, hasOutput ? output->buffer : BufferId(),
                         {layer.madeBy(made.begin), layer.madeBy(made.end)});
    };
    if (layer.parts.empty()) {
        return {{.rows = rows, .output = outputOf(rows)}};
    }

    const BufferId scratch = step.bufferAt(Port::Scratch);
    const Bytes scratchSize = layer.keepsSums(rows) ? layer.sums
                              : scratch.valid()     ? schedule_.buffers[scratch].size
                                                    : 0_B;
    std::vector<KernelCall> calls;
    for (const RowPart& part : layer.parts) {
        if (const Range own = part.shareOf(rows); !own.empty()) {
            KernelCall& call =
                calls.emplace_back(KernelCall{part,
                                              own,
                                              {},
                                              outputOf(part.rows.shared(rows)),
                                              operandIn(schedule_, scratch, {0_B, scratchSize})});
            for (std::size_t at = 0; at < part.sources.size(); ++at) {
                if (const RowSource& source = part.sources[at]; source.value.valid()) {
                    call.sources.at(at) =
                        operandIn(schedule_, step.bufferAt(Port::Input, source.slot), source.bytesRead(own));
                }
            }
        }
    }
    return calls;
}

}  // namespace arenascope
