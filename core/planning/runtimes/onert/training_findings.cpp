#include <utility>

#include "core/planning/buffer_lists.h"
#include "core/planning/runtimes/onert/onert.h"

namespace arenascope::onert {
namespace {

/// The buffers of one role that no step reads.
std::vector<BufferId> neverRead(const Schedule& schedule, Role role) {
    IndexedVector<BufferId, bool> read(schedule.buffers.size());
    for (const Step& step : schedule.steps) {
        for (const Operand& operand : step.operands) {
            read[operand.buffer] = read[operand.buffer] || operand.access == Access::Read;
        }
    }
    return buffersWhere(schedule,
                        [&](BufferId id, const Buffer& buffer) { return buffer.role == role && !read[id]; });
}

void reportUnreadGradients(Schedule& schedule) {
    reportBuffers(schedule, Level::Note, FindingKind::UnreadGradient,
                  neverRead(schedule, Role::BackPropagated),
                  "No step reads the gradients {keys}, yet onert holds their {size} to the end.");
    reportBuffers(schedule, Level::Note, FindingKind::UnreadGradient, neverRead(schedule, Role::Gradient),
                  "onert computes the gradients of the frozen weights {keys}, and drops them.");
}

void reportUnusedMoments(Schedule& schedule) {
    Bytes unused;
    for (const Buffer& buffer : schedule.buffers) {
        unused += buffer.role == Role::Weight ? buffer.size * 2 : 0_B;
    }
    for (const Step& step : schedule.steps) {
        for (const Operand& operand : step.operands) {
            unused -= operand.port == Port::FirstMoment ? schedule.buffers[operand.buffer].size * 2 : 0_B;
        }
    }
    if (schedule.training->optimizer == Optimizer::Adam && unused > 0_B) {
        schedule.findings.push_back(
            {Level::Note, FindingKind::UnusedOptimizerState,
             fmt::format(
                 "Adam's state is twice the size of all constants, trained or not: {} of it are never used.",
                 exactSize(unused))});
    }
}

void reportUntiedWeights(Schedule& schedule) {
    std::map<TensorIndex, std::vector<BufferId>> copies;
    for (const BufferId id : schedule.buffers.indexes()) {
        if (schedule.buffers[id].role == Role::Weight) {
            copies[schedule.buffers[id].tensor].push_back(id);
        }
    }
    for (const Step& step : schedule.steps) {
        for (const Operand& operand : step.operands) {
            if (step.phase != Phase::Update || operand.port != Port::Output) {
                continue;
            }
            const TensorIndex tensor = schedule.buffers[operand.buffer].tensor;
            if (const auto tied = std::exchange(copies[tensor], {}); tied.size() > 1) {
                schedule.findings.push_back(
                    {Level::Warning, FindingKind::UntiedWeights,
                     fmt::format(
                         "{} operators share the weights t{}. onert gives each a copy, and they drift apart "
                         "in training; a saved model keeps only one of them.",
                         tied.size(), tensor),
                     tied});
            }
        }
    }
}

}  // namespace

void addTrainingFindings(Schedule& schedule, const TrainingGraph& training) {
    if (training.trained.empty()) {
        schedule.findings.push_back({Level::Warning, FindingKind::NothingTrained,
                                     fmt::format("Nothing is trained: {}.", *training.refusal())});
    }
    reportUnreadGradients(schedule);
    reportUnusedMoments(schedule);
    reportUntiedWeights(schedule);
    const char* withLayerScope =
        "onert's train backend, but with the kernels' scratch planned in an arena as layer-scope tensors. "
        "The real kernels take it from the heap instead.";
    schedule.assumptions.emplace_back(schedule.options.training.layerScope ? withLayerScope
                                                                           : "onert's train backend.");
}

}  // namespace arenascope::onert
