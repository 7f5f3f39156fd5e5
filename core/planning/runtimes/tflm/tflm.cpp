// TFLite Micro gives every tensor of every subgraph one buffer, and keeps it from its first to its last use
// on one clock that runs through all calls. Nothing is aliased or done in place.

#include <algorithm>

#include "core/planning/runtimes/runtimes.h"
#include "core/planning/runtimes/tflm/allocations.h"
#include "core/planning/runtimes/tflm/findings.h"
#include "core/planning/runtimes/tflm/instructions/step_instructions.h"
#include "core/planning/runtimes/tflm/offline_plan.h"
#include "core/planning/runtimes/tflm/sharing.h"
#include "core/planning/runtimes/tflm/tail.h"

namespace arenascope {
namespace tflm {
namespace {

class HeadBuilder {
public:
    HeadBuilder(const ModelPtr& model, const PlanOptions& options)
        : builder_(model, options),
          schedule_(builder_.schedule()),
          model_(*model),
          needs_(needsOf(*model, options)),
          alignment_(options.runtime.alignment.value_or(arenaAlignment)),
          head_(schedule_.arenas.add({.name = "arena"})) {}

    Schedule build() && {
        addTensors();
        const std::vector<GraphCall> calls =
            builder_.addForwardPass({.buffers = [&](GraphIndex graph) { return buffers_[graph]; }});
        addScratch(calls);
        addEvents();
        schedule_.outside = partsBesideHead(needs_, schedule_.options.runtime.persistent);
        schedule_.split = splitSizesOf(needs_, schedule_.options.runtime.persistent);
        addFindings(schedule_, needs_);
        estimateInstructions(schedule_, needs_);
        return std::move(builder_).finish();
    }

private:
    void putInHead(Buffer& buffer) const {
        buffer.arena = head_;
        buffer.size = alignUp(buffer.size, alignment_);
        buffer.alignment = alignment_;
    }

    /// The greedy planner breaks ties by the order of these buffers.
    void addTensors() {
        for (const GraphIndex graph : model_.graphs.indexes()) {
            TensorBuffers& buffers = buffers_.emplace_back(model_.graphs[graph].tensors.size());
            for (const TensorIndex tensor : model_.graphs[graph].tensors.indexes()) {
                buffers[tensor] = addTensor(graph, tensor);
            }
        }
    }

    BufferId addTensor(GraphIndex graph, TensorIndex index) {
        const Tensor& tensor = model_.graphs[graph].tensors[index];
        const auto& [home, offlineOffset] = needs_.graphs[graph].tensors[index];
        if (home == Home::File) {
            return {};
        }
        const BufferId id = builder_.addTensor(graph, index);
        Buffer& buffer = builder_[id];
        if (home == Home::Tail) {
            buffer.rule = "A variable tensor lies in the tail of the arena.";
        } else if (home == Home::Head) {
            buffer.storage = tensor.variable ? buffer.storage : Storage::Transient;
            buffer.size = bytesOf(&tensor);
            buffer.pinned = offlineOffset;
            buffer.rule = offlineOffset ? "The model's offline plan fixes its offset." : "";
            putInHead(buffer);
        } else if (tensor.type == ElementType::Resource) {
            buffer.rule = "The handle of a resource variable lies in its kernel's data, in the tail.";
        }
        return id;
    }

    /// A subgraph that is called from several places still has one set of scratch buffers.
    void addScratch(const std::vector<GraphCall>& calls) {
        IndexedVector<GraphIndex, std::vector<const GraphCall*>> callsOf(model_.graphs.size());
        for (const GraphCall& call : calls) {
            callsOf[call.graph].push_back(&call);
        }
        for (const GraphIndex index : model_.graphs.indexes()) {
            const auto& kernels = needs_.graphs[index].kernels;
            for (const OperatorIndex op : kernels.indexes()) {
                for (std::int32_t number = 0; const ScratchRequest& request : kernels[op].scratch) {
                    const BufferId scratch = builder_.addBuffer({.key = fmt::format("op{}.s{}", op, number++),
                                                                 .name = request.purpose,
                                                                 .role = Role::Scratch,
                                                                 .size = request.size,
                                                                 .graph = index});
                    putInHead(builder_[scratch]);
                    for (const GraphCall* call : callsOf[index]) {
                        builder_.useAsScratch(call->steps[op].first, scratch);
                        builder_.keepAlive(scratch, call->steps[op].past - 1);
                    }
                }
            }
        }
    }

    [[nodiscard]] IndexedVector<BufferId, bool> writtenBuffers() const {
        IndexedVector<BufferId, bool> written(schedule_.buffers.size());
        for (const BufferId input : schedule_.routines[schedule_.passes.front()].inputs) {
            if (input.valid()) {
                written[input] = true;
            }
        }
        for (const Step& step : schedule_.steps) {
            for (const Operand& operand : step.operands) {
                written[operand.buffer] = written[operand.buffer] || operand.access == Access::Write;
            }
        }
        return written;
    }

    /// The clock starts one tick before the inputs arrive. What nothing writes begins there, and what nothing
    /// uses ends there too.
    void addEvents() {
        constexpr StepIndex beforeInputs(-2);
        const IndexedVector<BufferId, bool> written = writtenBuffers();
        std::vector<std::tuple<StepIndex, Event<BufferId>::Kind, BufferId>> timed;
        std::vector<BufferId> workSpaces;
        for (const BufferId id : schedule_.buffers.indexes()) {
            Buffer& buffer = builder_[id];
            if (!buffer.arena.valid()) {
                continue;
            }
            const bool unused = !written[id] && !buffer.last.valid();
            if (unused) {
                buffer.rule = "No step uses it, but TFLite Micro places it all the same.";
            }
            if (!written[id]) {
                buffer.first = StepIndex(-1);
            }
            if (!written[id] && !unused && buffer.pinned && buffer.role == Role::Activation) {
                workSpaces.push_back(id);
            }
            timed.emplace_back(written[id] ? buffer.first : beforeInputs, Event<BufferId>::Claim, id);
            timed.emplace_back(unused ? beforeInputs : buffer.last, Event<BufferId>::Release, id);
        }
        for (const BufferId part : setWorkSpacesAside(builder_, workSpaces)) {
            timed.emplace_back(builder_[part].first, Event<BufferId>::Claim, part);
            timed.emplace_back(builder_[part].last, Event<BufferId>::Release, part);
        }
        std::ranges::sort(timed);
        schedule_.arenas[head_].events.reserve(timed.size());
        for (const auto& [time, kind, id] : timed) {
            schedule_.arenas[head_].events.push_back({kind, id});
        }
    }

    ScheduleBuilder builder_;
    Schedule& schedule_;
    const Model& model_;
    ModelNeeds needs_;
    Bytes alignment_;
    ArenaIndex head_;
    IndexedVector<GraphIndex, TensorBuffers> buffers_;
};

}  // namespace
}  // namespace tflm

Schedule scheduleTflm(const ModelPtr& model, const PlanOptions& options) {
    return tflm::HeadBuilder(model, options).build();
}

}  // namespace arenascope
