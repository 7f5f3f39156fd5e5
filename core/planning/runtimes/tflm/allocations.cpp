#include "core/planning/runtimes/tflm/allocations.h"

#include <algorithm>

#include "core/planning/resource_variables.h"
#include "core/planning/runtimes/tflm/kernels/libraries.h"
#include "core/planning/runtimes/tflm/sdks/sdks.h"

namespace arenascope::tflm {
namespace {

/// The list of scratch requests always has room for this many more, the most that one kernel may make.
constexpr std::int64_t spareRequests = 12;

/// The sizes of TFLite Micro's own structures on a device.
struct Records {
    explicit Records(const Device& device)
        : pointer(device.pointerSize),
          wide(pointer == 8_B),
          request(wide ? 16 : 12),
          lifetime(wide ? 32 : 24),
          descriptor(wide ? 64 : (device.enumSize == 1_B ? 32 : 40)),
          node(pointer * 8) {
        if (!sdkRulesOf(device.sdk).hasStaticMemory) {
            // The SDKs that leave the macro out are all built for 32-bit CPUs.
            descriptor = 64_B;
            node = 44_B;
        }
    }

    Bytes pointer;
    bool wide;
    Bytes request;     ///< ScratchBufferRequest.
    Bytes lifetime;    ///< AllocationInfo.
    Bytes descriptor;  ///< TfLiteTensor.
    Bytes node;        ///< NodeAndRegistration.
};

class AllocationList {
public:
    explicit AllocationList(const ModelNeeds& needs)
        : needs_(needs), model_(*needs.model), records_(needs.device), pointer_(records_.pointer) {}

    std::vector<Allocation> build(Bytes head) && {
        addResourceTable();
        addRecords();
        stage_ = Stage::Options;
        forEachKernel([&](const KernelNeeds& /*kernel*/) { addOptions(); });
        stage_ = Stage::Init;
        forEachKernel([&](const KernelNeeds& kernel) { addClaims(kernel.initial); });
        stage_ = Stage::Prepare;
        std::int64_t requests = 0;
        forEachKernel([&](const KernelNeeds& kernel) {
            addClaims(kernel.prepared);
            requests += std::ssize(kernel.scratch);
            resizeRequests(requests);
        });
        addPlanning(head);
        addInputsAndOutputs();
        return std::move(list_);
    }

    /// The descriptors that one kernel takes while it runs.
    std::vector<Allocation> buildInvoke(const KernelNeeds& kernel) && {
        for (const Tensor* tensor : kernel.describedInInvoke) {
            addDescriptor(Area::Temporary, *tensor);
        }
        return std::move(list_);
    }

private:
    void add(Area area, std::string_view cause, Bytes bytes, Bytes alignment) {
        list_.push_back({stage_, area, cause, bytes, alignment, graph_, op_});
    }

    template <typename Visit>
    void forEachKernel(const Visit& visit) {
        for (const GraphIndex graph : needs_.graphs.indexes()) {
            for (const OperatorIndex op : needs_.graphs[graph].kernels.indexes()) {
                graph_ = graph;
                op_ = op;
                visit(needs_.graphs[graph].kernels[op]);
            }
        }
        graph_ = {};
        op_ = {};
    }

    /// The firmware makes this table before AllocateTensors.
    void addResourceTable() {
        if (const std::int64_t handles = resourceVariablesOf(model_); handles > 0) {
            constexpr std::string_view cause = "table of resource variables";
            add(Area::Tail, cause, pointer_ + 8_B, arenaAlignment);
            add(Area::Tail, cause, pointer_ * sdkRulesOf(needs_.device.sdk).wordsOfResourceVariable * handles,
                arenaAlignment);
        }
    }

    void resizeRequests(std::int64_t requests) {
        add(Area::Requests, "list of scratch requests", records_.request * (requests + spareRequests),
            pointer_);
    }

    void addRecords() {
        stage_ = Stage::Records;
        add(Area::Tail, "allocator", pointer_ * 2, pointer_);
        resizeRequests(0);
        add(Area::Tail, "subgraph records",
            pointer_ * (needs_.isCompressed ? 3 : 2) * std::ssize(model_.graphs), pointer_);
        for (const Graph& graph : model_.graphs) {
            const std::int64_t packed = std::ranges::count_if(
                graph.tensors, [](const Tensor& each) { return each.lookupTable.has_value(); });
            if (packed > 0) {
                add(Area::Tail, "compression records", pointer_ * (4 * packed + std::ssize(graph.tensors)),
                    pointer_);
            }
        }
        for (const Graph& graph : model_.graphs) {
            add(Area::Tail, causes::tensorRecords, pointer_ * 3 * std::ssize(graph.tensors), pointer_);
        }
        for (const Graph& graph : model_.graphs) {
            add(Area::Tail, causes::operatorRecords, records_.node * std::ssize(graph.operators), pointer_);
        }
    }

    void addOptions() {
        const OpCode code = model_.graphs[graph_].operators[op_].code;
        const auto& changed = sdkRulesOf(needs_.device.sdk).optionLayouts;
        const OptionsLayout layout =
            changed.contains(code) ? changed.at(code) : optionsLayoutOf(code, needs_.device);
        if (layout.bytes > 0_B) {
            add(Area::Tail, "options", layout.bytes, layout.alignment);
        }
    }

    void addDescriptor(Area area, const Tensor& tensor) {
        add(area, causes::descriptors, records_.descriptor, pointer_);
        if (const std::int64_t scales = scalesOf(&tensor); scales > 0) {
            add(area, causes::descriptorScales, pointer_ * 3, pointer_);
            add(area, causes::descriptorScales, intArrayOf(scales), 4_B);
        }
    }

    void addClaims(const std::vector<KernelNeeds::Claim>& claims) {
        for (const KernelNeeds::Claim& claim : claims) {
            if (claim.described != nullptr) {
                addDescriptor(Area::Temporary, *claim.described);
            } else {
                add(Area::Tail, claim.cause, claim.bytes, arenaAlignment);
            }
        }
    }

    void addPlanning(Bytes head) {
        stage_ = Stage::Planning;
        if (needs_.requests > 0) {
            add(Area::Tail, "scratch handles", pointer_ * needs_.requests, pointer_);
        }
        add(Area::Temporary, "lifetimes", pointer_ * std::ssize(model_.graphs), pointer_);
        add(Area::Temporary, "lifetimes", records_.lifetime * (needs_.tensors + needs_.requests), pointer_);
        for (const GraphIndex graph : model_.graphs.indexes()) {
            for (const TensorIndex tensor : model_.graphs[graph].tensors.indexes()) {
                if (needs_.graphs[graph].tensors[tensor].home == Home::Tail) {
                    add(Area::Tail, causes::variableTensors, bytesOf(&model_.graphs[graph].tensors[tensor]),
                        arenaAlignment);
                }
            }
        }
        add(Area::Planner, "planner records", plannerRecord * needs_.headBuffers, arenaAlignment);
        add(Area::Head, "head", head, arenaAlignment);
    }

    void addInputsAndOutputs() {
        stage_ = Stage::InputsAndOutputs;
        const Graph& graph = model_.graphs[mainGraph];
        for (const auto* tensors : {&graph.inputs, &graph.outputs}) {
            add(Area::Tail, causes::descriptorLists, pointer_ * std::ssize(*tensors), arenaAlignment);
            for (const TensorIndex tensor : *tensors) {
                addDescriptor(Area::Tail, graph.tensors[tensor]);
            }
        }
    }

    const ModelNeeds& needs_;
    const Model& model_;
    Records records_;
    Bytes pointer_;
    Stage stage_ = Stage::Allocator;
    GraphIndex graph_;
    OperatorIndex op_;
    std::vector<Allocation> list_;
};

}  // namespace

std::vector<Allocation> allocatorObjects(const Device& device, AllocatorKind kind) {
    const Bytes pointer = device.pointerSize;
    const bool wide = pointer == 8_B;
    // The objects that hand out the arena's bytes, then the greedy planner, then MicroAllocator itself.
    const Bytes planner = wide ? 72_B : 44_B;
    std::vector<Bytes> sizes{pointer * 9, planner, pointer * 9};
    if (kind == AllocatorKind::Split) {
        sizes = {pointer * 4, wide ? 56_B : 32_B, planner, pointer * 9};
    } else if (kind == AllocatorKind::Recording) {
        sizes = {pointer * 13, planner, pointer * 31};
    }
    std::vector<Allocation> objects;
    objects.reserve(sizes.size());
    for (const Bytes size : sizes) {
        objects.push_back({.cause = "allocator", .bytes = size, .alignment = pointer});
    }
    return objects;
}

std::vector<Allocation> allocationsOf(const ModelNeeds& needs, Bytes head) {
    return AllocationList(needs).build(head);
}

Bytes descriptorsInInvoke(const ModelNeeds& needs) {
    Bytes most;
    for (const ModelNeeds::OfGraph& graph : needs.graphs) {
        for (const KernelNeeds& kernel : graph.kernels) {
            Replay replay;
            replay.apply(AllocationList(needs).buildInvoke(kernel));
            most = std::max(most, replay.need());
        }
    }
    return most;
}

void Replay::apply(const Allocation& allocation) {
    Bytes tailTaken = tail_;
    switch (allocation.area) {
        case Area::Tail: tailTaken = tail_ = alignUp(tail_ + allocation.bytes, allocation.alignment); break;
        case Area::Requests: temporary_ = reserved_ = allocation.bytes; break;
        case Area::Temporary:
            temporary_ = alignUp(temporary_, allocation.alignment) + allocation.bytes;
            break;
        case Area::Planner:
            temporary_ = alignUp(temporary_, arenaAlignment) + alignUp(allocation.bytes, arenaAlignment);
            tailTaken = alignUp(tail_, arenaAlignment);
            break;
        case Area::Head: temporary_ = reserved_ = head_ = std::max(head_, allocation.bytes); break;
    }
    checkedNeed_ = (allocation.area == Area::Tail ? reserved_ : temporary_) + tailTaken;
    need_ = std::max(need_, temporary_ + tailTaken);
    needWithoutTail_ = std::max(needWithoutTail_, temporary_);
}

void Replay::apply(const std::vector<Allocation>& allocations) {
    for (const Allocation& allocation : allocations) {
        apply(allocation);
    }
}

}  // namespace arenascope::tflm
