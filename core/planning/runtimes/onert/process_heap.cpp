// The sizes of the records are upper bounds, fitted to the real runtime's requests on x86-64.

#include "core/planning/runtimes/onert/process_heap.h"

#include "core/base/sentence.h"
#include "core/base/text.h"
#include "core/planning/runtimes/onert/kernel_needs.h"
#include "core/planning/runtimes/onert/onert.h"

namespace arenascope::onert {
namespace {

using BytesByCause = std::map<std::string, Bytes>;

Bytes sumOfCauses(const BytesByCause& causes) {
    Bytes sum;
    for (const auto& [cause, bytes] : causes) {
        sum += bytes;
    }
    return sum;
}

void addHeapPart(Schedule& schedule, OutsidePart part, const BytesByCause& causes = {}) {
    part.bytes += sumOfCauses(causes);
    for (const auto& [cause, bytes] : causes) {
        if (bytes > 0_B) {
            part.entries.push_back({cause, bytes});
        }
    }
    if (part.bytes > 0_B) {
        schedule.outside.push_back(std::move(part));
    }
}

/// What onert keeps a record of, in all subgraphs.
struct RecordCounts {
    explicit RecordCounts(const Model& model) {
        for (const Graph& graph : model.graphs) {
            const Dataflow flow(graph);
            for (const TensorIndex index : graph.tensors.indexes()) {
                const Tensor& tensor = graph.tensors[index];
                const std::int64_t readers = std::max<std::int64_t>(std::ssize(flow.readers[index]), 1);
                tensors += tensor.isConstant() ? readers : 1;
                scales += readers * std::ssize(tensor.quantization.scales);
            }
            operators += std::ssize(graph.operators);
            softmaxes += std::ranges::count(graph.operators, OpCode::SOFTMAX, &Operator::code);
        }
    }

    std::int64_t tensors = 0;  ///< Each reader of a constant has a tensor of its own.
    std::int64_t operators = 0;
    std::int64_t softmaxes = 0;
    std::int64_t scales = 0;
};

/// The loader's copies of the constants. Tensors that share a buffer of the file share one copy.
class LoadedConstants {
public:
    explicit LoadedConstants(const Model& model) {
        for (const Graph& graph : model.graphs) {
            for (const Tensor& tensor : graph.tensors) {
                if (tensor.isConstant()) {
                    copies_[keyOf(tensor)].bytes =
                        tensor.external ? tensor.size() : Bytes(tensor.data.size());
                }
            }
            for (const TensorIndex output : graph.outputs) {
                keep(graph.tensors[output], "outputs");
            }
        }
    }

    void keep(const Tensor& tensor, const std::string& reader) {
        if (tensor.isConstant() && copies_[keyOf(tensor)].keeper.empty()) {
            copies_[keyOf(tensor)].keeper = reader;
        }
    }

    /// The copy is freed, unless another reader keeps it.
    void replace(const Tensor& tensor) {
        if (tensor.isConstant()) {
            copies_[keyOf(tensor)].isReplaced = true;
        }
    }

    [[nodiscard]] BytesByCause remaining() const {
        BytesByCause causes;
        for (const auto& [key, copy] : copies_) {
            if (!copy.keeper.empty()) {
                causes["constants of " + copy.keeper] += copy.bytes;
            } else if (!copy.isReplaced) {
                causes["constants that nothing reads"] += copy.bytes;
            }
        }
        return causes;
    }

private:
    struct Copy {
        Bytes bytes;
        std::string keeper;
        bool isReplaced = false;
    };

    static const void* keyOf(const Tensor& tensor) {
        return tensor.external ? static_cast<const void*>(&tensor) : tensor.data.data();
    }

    std::map<const void*, Copy> copies_;
};

/// Kernels run one at a time, so of their passing needs only the largest counts.
struct LargestNeed {
    Bytes bytes;
    GraphIndex graph;
    OperatorIndex op;

    void raiseTo(const LargestNeed& other) { *this = other.bytes > bytes ? other : *this; }
};

void countFilter(BytesByCause& filters, const Tensor& filter) {
    filters[fmt::format("{} x {} filters", filter.shape[1], filter.shape[2])] += filter.size();
}

void addRecords(Schedule& schedule, const BytesByCause& causes) {
    addHeapPart(schedule,
                {.name = "records",
                 .exact = false,
                 .why = "onert's own objects: its graphs, and a description of each tensor and kernel."},
                causes);
}

void addThreads(Schedule& schedule) {
    const std::int32_t threads = threadsOf(schedule.options);
    addHeapPart(schedule, {.name = "threads",
                           .bytes = 43'008_B * threads,
                           .exact = false,
                           .why = fmt::format("The queues of Eigen's pool of {}, one for each core.",
                                              counted(threads, "thread"))});
}

void addWorkSpace(Schedule& schedule, const LargestNeed& largest) {
    if (largest.bytes > 0_B) {
        addHeapPart(schedule,
                    {.name = "work-space",
                     .exact = false,
                     .why = "The most that one kernel allocates while it runs, mainly to pack matrices."},
                    {{operatorLabel(*schedule.model, largest.graph, largest.op), largest.bytes}});
    }
}

void addHeapAssumptions(Schedule& schedule) {
    schedule.assumptions.push_back(sentence(
        "The size is the peak of onert's whole heap, as an estimate that errs upwards, for {}{}. "
        "It rests on runs on x86-64; other processors have other work spaces. Code, stacks and malloc's own "
        "overhead come on top.",
        counted(threadsOf(schedule.options), "core"),
        schedule.options.runtime.cores ? "" : sentence(" (give yours with {})", mention("cores"))));
    if (schedule.options.runtime.mapsWeights) {
        schedule.assumptions.emplace_back(
            "onert maps the weights from the file, as it does with USE_MMAPED_DATA=1. Linux caches those "
            "pages while it has RAM to spare, and they are not counted.");
    }
}

}  // namespace

std::int32_t threadsOf(const PlanOptions& options) {
    // Small Linux boards mostly have four cores, and to assume too few would make the heap too small.
    const std::int32_t usualThreads = options.device.resolved().cpu == Cpu::Host ? 2 : 4;
    constexpr std::int32_t mostThreads = 1024;
    const std::int32_t threads = options.runtime.cores.value_or(usualThreads);
    require(threads <= mostThreads, "{}: {} is too large; the most is {}", mention("cores"), threads,
            mostThreads);
    return threads;
}

void countInferenceHeap(Schedule& schedule) {
    const Model& model = *schedule.model;
    LoadedConstants constants(model);
    BytesByCause filters;
    LargestNeed workSpace;
    LargestNeed packedMatrices;
    for (const GraphIndex graph : model.graphs.indexes()) {
        for (const OperatorIndex op : model.graphs[graph].operators.indexes()) {
            const Operands operands = operandsOf(model.graphs[graph], model.graphs[graph].operators[op]);
            const KernelNeeds needs = inferenceNeedsOf(operands, threadsOf(schedule.options));
            for (std::size_t slot = 0; slot < operands.inputs.size(); ++slot) {
                if (slot == 1 && needs.transposesFilter) {
                    constants.replace(operands.input(slot));
                    countFilter(filters, operands.input(slot));
                } else if (operands.hasInput(slot)) {
                    constants.keep(operands.input(slot), operands.op->typeName());
                }
            }
            if (needs.kept > 0_B) {
                countKernelScratch(schedule,
                                   {fmt::format("{}: {}", operatorLabel(model, graph, op), needs.keptFor),
                                    needs.kept, needs.keptFor, graph, op},
                                   false);
            }
            workSpace.raiseTo({needs.workSpace, graph, op});
            packedMatrices.raiseTo({needs.packedMatrices, graph, op});
        }
    }
    if (packedMatrices.bytes > 0_B) {
        countKernelScratch(schedule, {"packed matrices of uint8 convolutions", packedMatrices.bytes}, false);
    }
    if (!schedule.options.runtime.mapsWeights) {
        addHeapPart(
            schedule,
            {.name = "weights",
             .why = sentence("onert copies the file's constants to the heap. {} leaves these in the file.",
                             mention("map-weights"))},
            constants.remaining());
    }
    addHeapPart(schedule,
                {.name = "transposed-weights",
                 .why = "A float CONV_2D replaces its filter by a transposed copy, even a mapped one."},
                filters);
    const RecordCounts counts(model);
    addRecords(schedule,
               {{"the session and its graphs", 40'960_B + 12'288_B * (std::ssize(model.graphs) - 1)},
                {"tensors", 1536_B * counts.tensors},
                {"operators", 1280_B * counts.operators + 1536_B * counts.softmaxes},
                {"quantisation scales", 80_B * counts.scales}});
    if (!filters.empty()) {
        addThreads(schedule);
    }
    addWorkSpace(schedule, workSpace);
    addHeapAssumptions(schedule);
}

void countTrainingHeap(Schedule& schedule, const TrainingGraph& training) {
    const Model& model = *schedule.model;
    const Graph& graph = model.graphs[schedule.entry];
    std::set<OperatorIndex> inBackwardPass;
    for (const BackwardOperator& backward : training.backward) {
        inBackwardPass.insert(backward.op);
    }
    BytesByCause filters;
    LargestNeed workSpace;
    for (const OperatorIndex op : graph.operators.indexes()) {
        const Operands operands = operandsOf(graph, graph.operators[op]);
        if (operands.op->code == OpCode::CONV_2D && operands.hasInput(1) && operands.input(1).rank() == 4) {
            countFilter(filters, operands.input(1));
        }
        workSpace.raiseTo(
            {trainingWorkSpaceOf(operands, threadsOf(schedule.options), inBackwardPass.contains(op)),
             schedule.entry, op});
    }
    addHeapPart(schedule,
                {.name = "transposed-weights",
                 .why = "The forward of each CONV_2D keeps a transposed copy of its filter."},
                filters);
    const RecordCounts counts(model);
    addRecords(schedule, {{"the session and its graphs", 49'152_B},
                          {"tensors", 4096_B * counts.tensors},
                          {"operators", 3584_B * counts.operators}});
    addThreads(schedule);
    addWorkSpace(schedule, workSpace);

    const bool maps = schedule.options.runtime.mapsWeights;
    const Bytes preparing = (maps ? 0_B : model.constantBytes()) + 4_B * counts.tensors * counts.tensors;
    addHeapPart(schedule,
                {.name = "preparing",
                 .bytes = preparing - sumOfCauses(filters) - workSpace.bytes,
                 .exact = false,
                 .why = fmt::format("Until it has prepared, onert holds its planner's tables{}. This is what "
                                    "they need beyond a step's transposed weights and work space.",
                                    maps ? "" : " and the loader's copy of the weights")});
    addHeapAssumptions(schedule);
}

}  // namespace arenascope::onert
