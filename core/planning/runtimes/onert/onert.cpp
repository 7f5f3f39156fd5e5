#include "core/planning/runtimes/onert/onert.h"

#include "core/base/sentence.h"
#include "core/planning/buffer_lists.h"
#include "core/planning/runtimes/refusals.h"
#include "core/planning/runtimes/runtimes.h"

namespace arenascope {
namespace {

/// FirstFit keeps its live blocks by offset, and a claim of no bytes takes the entry of offset 0.
void warnOfEmptyClaims(Schedule& schedule) {
    std::vector<BufferId> empty;
    for (const Arena& arena : schedule.arenas) {
        Bytes live;
        for (const auto& [kind, id] : arena.events) {
            const Bytes size = schedule.buffers[id].size;
            const bool claims = kind == Event<BufferId>::Claim;
            if (claims && size == 0_B && live > 0_B) {
                empty.push_back(id);
            }
            live += claims ? size : 0_B - size;
        }
    }
    reportBuffers(schedule, Level::Warning, FindingKind::EmptyClaim, empty,
                  sentence("When it places a buffer of zero bytes ({{keys}}), onert's first-fit forgets the "
                           "live buffer at offset 0, and can give its bytes to another buffer. Use {}.",
                           cureBy("planner", "wic")));
}

}  // namespace

std::optional<Finding> onertRefusalOfFile(const Model& model, const Schedule& schedule) {
    const PlanOptions& options = schedule.options;
    if (options.training.mode != Mode::Training) {
        return std::nullopt;
    }
    const Graph& graph = model.graphs[entryGraph(model, options.shapes.signature)];
    for (const auto* ends : {&graph.inputs, &graph.outputs}) {
        for (const TensorIndex index : *ends) {
            const Tensor& tensor = graph.tensors[index];
            const Shape& shape = tensor.signature.empty() ? tensor.shape : tensor.signature;
            if (!shape.empty() && shape.front() != 1 && shape.front() != -1) {
                return refusalBy(Runtime::Onert,
                                 sentence("tensor {} has the shape {}, and training needs 1 or -1 in "
                                          "dimension 0 of each input and output; export it so, and give {}",
                                          index, shapeText(shape), mention("batch")));
            }
        }
    }
    return std::nullopt;
}

Schedule scheduleOnert(const ModelPtr& model, const PlanOptions& options) {
    ScheduleBuilder builder(model, options);
    Schedule& schedule = builder.schedule();
    onert::addRefusals(schedule);
    if (options.training.mode == Mode::Training) {
        onert::addTraining(builder);
    } else {
        onert::addInference(builder);
    }
    for (const GraphIndex graph : model->graphs.indexes()) {
        for (const OperatorIndex op : model->graphs[graph].operators.indexes()) {
            if (const auto size = builder.userScratch(graph, op)) {
                onert::countKernelScratch(
                    schedule,
                    {operatorLabel(*model, graph, op) + sentence(": {}", mention("scratch")), *size});
            }
        }
    }
    builder.countOutside(Storage::Carried, "state", "Variables keep their values between runs, in no arena.");
    warnOfEmptyClaims(schedule);
    return std::move(builder).finish();
}

}  // namespace arenascope
