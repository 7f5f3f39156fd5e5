// TFLite Micro gives every tensor of every subgraph one buffer, and keeps it from its first to its last use
// on one clock that runs through all calls. Nothing is aliased or done in place.

#include <set>

#include "core/ir/operators/result_shapes.h"
#include "core/planning/buffer_lists.h"
#include "core/planning/runtimes/runtimes.h"
#include "core/planning/runtimes/schedule_builder.h"
#include "core/planning/runtimes/tflm/kernels.h"
#include "core/planning/runtimes/tflm/offline_plan.h"
#include "core/planning/runtimes/tflm/tail.h"

namespace arenascope {
namespace tflm {
namespace {

constexpr Bytes defaultAlignment{16};

/// TFLite Micro goes by the file's shapes. Where we cannot infer one, the file's serves unless it is a mere
/// placeholder.
bool hasOpenShape(const Tensor& tensor) {
    return tensor.dynamic && hasPlaceholderShape(tensor);
}

class HeadBuilder {
public:
    HeadBuilder(const ModelPtr& model, const PlanOptions& options)
        : builder_(model, options),
          schedule_(builder_.schedule()),
          model_(*model),
          alignment_(options.runtime.alignment.value_or(defaultAlignment)),
          head_(schedule_.arenas.add({.name = "arena"})) {}

    Schedule build() && {
        addTensors();
        const std::vector<GraphCall> calls =
            builder_.addForwardPass({.buffers = [&](GraphIndex graph) { return buffers_[graph]; }});
        addScratch(calls);
        addEvents();
        addTail(schedule_);
        setWorkSpacesAside(schedule_, fixedWorkSpaces_);
        addFindings();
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
        const std::vector<std::int32_t> offline = readOfflinePlan(schedule_);
        std::size_t position = 0;
        for (const GraphIndex graph : model_.graphs.indexes()) {
            TensorBuffers& buffers = buffers_.emplace_back(model_.graphs[graph].tensors.size());
            for (const TensorIndex tensor : model_.graphs[graph].tensors.indexes()) {
                buffers[tensor] = addTensor(graph, tensor, offline.empty() ? -1 : offline[position++]);
            }
        }
    }

    BufferId addTensor(GraphIndex graph, TensorIndex index, std::int32_t offlineOffset) {
        const Tensor& tensor = model_.graphs[graph].tensors[index];
        if (tensor.isConstant() && !tensor.storedAfterFlatbuffer && !tensor.variable) {
            return {};
        }
        const BufferId id = builder_.addTensor(graph, index);
        Buffer& buffer = builder_[id];
        if (tensor.variable && offlineOffset < 0) {
            buffer.rule = "A variable tensor lies in the persistent tail.";
            return id;
        }
        if (hasOpenShape(tensor) || buffer.size == 0_B) {
            return id;
        }
        if (!tensor.variable) {
            buffer.storage = Storage::Transient;
        }
        if (tensor.storedAfterFlatbuffer) {
            overlookedConstants_.push_back(id);
        }
        putInHead(buffer);
        if (offlineOffset >= 0) {
            buffer.pinned = Bytes(offlineOffset);
            buffer.rule = "The model's offline plan fixes its offset.";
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
            const Graph& graph = model_.graphs[index];
            for (const OperatorIndex op : graph.operators.indexes()) {
                std::vector<ScratchRequest> requests = scratchOf(operandsOf(graph, graph.operators[op]));
                if (const auto size = builder_.userScratch(index, op)) {
                    requests.push_back({"--scratch", *size});
                }
                for (std::int32_t number = 0; const ScratchRequest& request : requests) {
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
                fixedWorkSpaces_.push_back(id);
            }
            timed.emplace_back(written[id] ? buffer.first : beforeInputs, Event<BufferId>::Claim, id);
            timed.emplace_back(unused ? beforeInputs : buffer.last, Event<BufferId>::Release, id);
        }
        std::ranges::sort(timed);
        schedule_.arenas[head_].events.reserve(timed.size());
        for (const auto& [time, kind, id] : timed) {
            schedule_.arenas[head_].events.push_back({kind, id});
        }
    }

    void addFindings() {
        if (schedule_.entry != mainGraph) {
            refuse(schedule_,
                   fmt::format("it only invokes subgraph 0, and the signature '{}' starts in subgraph {}",
                               schedule_.options.shapes.signature, schedule_.entry));
        }
        refuseOperators(schedule_, objectionTo);
        refuseTensors(schedule_, [](const Tensor& tensor) {
            return hasOpenShape(tensor) ? Objection("has a shape that only a run can tell") : std::nullopt;
        });
        reportBuffers(schedule_, Level::Error, FindingKind::OverlookedConstants, overlookedConstants_,
                      "TFLite Micro does not see data that is stored after the flatbuffer. It takes {keys} "
                      "for activations and computes with whatever the arena holds. Export the model with its "
                      "weights inside the flatbuffer.");
        reportCustomOperators();
        schedule_.assumptions.emplace_back(
            schedule_.options.runtime.scratch.empty()
                ? "TFLite Micro's reference kernels. CMSIS-NN, ESP-NN and other fast kernels ask for more "
                  "scratch: add it with --scratch."
                : "TFLite Micro's reference kernels, with what --scratch adds.");
    }

    void reportCustomOperators() {
        std::set<std::string> reported;
        for (const StepIndex index : schedule_.steps.indexes()) {
            const Step& step = schedule_.steps[index];
            if (step.op.valid() && model_.graphs[step.graph].operators[step.op].code == OpCode::CUSTOM &&
                !builder_.userScratch(step.graph, step.op) && reported.insert(step.type).second) {
                schedule_.findings.push_back(
                    {.level = Level::Warning,
                     .kind = FindingKind::CustomOperator,
                     .message = fmt::format("The scratch and kernel data of the custom operator {0} are not "
                                            "known, and not counted. Add them with --scratch {0}=SIZE and "
                                            "--persistent.",
                                            step.type),
                     .step = index});
            }
        }
    }

    ScheduleBuilder builder_;
    Schedule& schedule_;
    const Model& model_;
    Bytes alignment_;
    ArenaIndex head_;
    IndexedVector<GraphIndex, TensorBuffers> buffers_;
    std::vector<BufferId> overlookedConstants_;
    std::vector<BufferId> fixedWorkSpaces_;
};

}  // namespace
}  // namespace tflm

Schedule scheduleTflm(const ModelPtr& model, const PlanOptions& options) {
    return tflm::HeadBuilder(model, options).build();
}

}  // namespace arenascope
