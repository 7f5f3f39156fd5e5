#include "core/planning/runtimes/tflm/model_needs.h"

#include <set>

#include "core/base/error.h"
#include "core/ir/operators/result_shapes.h"
#include "core/model_file/offline_plan.h"
#include "core/planning/runtimes/tflm/kernels/libraries.h"
#include "core/planning/runtimes/tflm/offline_plan.h"
#include "core/planning/runtimes/tflm/sdks/sdks.h"

namespace arenascope::tflm {
namespace {

Home homeOf(const Tensor& tensor, bool hasOfflineOffset) {
    if (tensor.variable && !hasOfflineOffset) {
        return Home::Tail;
    }
    if (isConstantThere(&tensor) && !tensor.variable) {
        return Home::File;
    }
    return hasOpenShape(tensor) || bytesOf(&tensor) == 0_B ? Home::Nowhere : Home::Head;
}

void addTensorHomes(ModelNeeds& needs) {
    const auto offline = offlineOffsetsOf(*needs.model);
    needs.hasUnfitOfflinePlan = !offline;
    needs.hasOfflinePlan = offline && !offline->empty();
    const bool isEarly = sdkRulesOf(needs.device.sdk).hasEarlyOfflinePlans;
    for (const Graph& graph : needs.model->graphs) {
        auto& tensors = needs.graphs.emplace_back().tensors;
        IndexedVector<TensorIndex, bool> isMisread;
        for (const Tensor& tensor : graph.tensors) {
            const auto offsetAt = [&](std::size_t position) {
                return needs.hasOfflinePlan ? (*offline)[position] : leftToTheRuntime;
            };
            const std::int32_t planned = offsetAt(static_cast<std::size_t>(needs.tensors));
            const std::int32_t early = tensor.variable ? leftToTheRuntime : offsetAt(tensors.size());
            const std::int32_t offset = isEarly ? early : planned;
            isMisread.push_back(offset != planned);
            tensors.add(
                {homeOf(tensor, offset >= 0), offset >= 0 ? std::optional(Bytes(offset)) : std::nullopt});
            needs.isCompressed = needs.isCompressed || tensor.lookupTable;
            ++needs.tensors;
        }
        for (const Operator& op : graph.operators) {
            if (op.code == OpCode::VAR_HANDLE && !op.outputs.empty() && op.outputs.front().valid()) {
                tensors[op.outputs.front()].home = Home::Nowhere;
            }
        }
        for (const TensorIndex tensor : tensors.indexes()) {
            needs.misreadsOfflinePlan =
                needs.misreadsOfflinePlan || (tensors[tensor].home == Home::Head && isMisread[tensor]);
        }
        needs.headBuffers += std::ranges::count(tensors, Home::Head, &ModelNeeds::OfTensor::home);
    }
}

/// The first ASSIGN_VARIABLE that is prepared for a resource variable allocates the variable's value.
class ResourceVariables {
public:
    void prepare(Preparation& kernel) {
        if (kernel.code() == OpCode::VAR_HANDLE) {
            names_[kernel.out()] = {kernel.options().container, kernel.options().sharedName};
        } else if (kernel.code() == OpCode::ASSIGN_VARIABLE) {
            const auto name = names_.find(kernel.in(0));
            if (name != names_.end() && allocated_.insert(name->second).second) {
                kernel.keep(bytesOf(kernel.in(1)), "resource variables");
            }
        }
    }

private:
    using Name = std::pair<std::string, std::string>;
    std::map<const Tensor*, Name> names_;  ///< By handle.
    std::set<Name> allocated_;
};

IndexedVector<GraphIndex, bool> invokedGraphs(const Model& model) {
    IndexedVector<GraphIndex, bool> invoked(model.graphs.size());
    for (std::vector pending{mainGraph}; !pending.empty();) {
        const GraphIndex graph = pending.back();
        pending.pop_back();
        if (model.graphs.has(graph) && !invoked[graph]) {
            invoked[graph] = true;
            for (const Operator& op : model.graphs[graph].operators) {
                std::ranges::copy(op.children(), std::back_inserter(pending));
            }
        }
    }
    return invoked;
}

void prepareKernel(Preparation& kernel, const ModelNeeds& needs) {
    prepareInSdk(kernel);
    if (needs.isCompressed) {
        prepareUnpacking(kernel, kernelRulesOf(needs.device.kernels));
    }
    // TFLite Micro fills in a request's record only when it walks to the operator from subgraph 0.
    if (!kernel.isInvoked && !kernel.needs.scratch.empty()) {
        kernel.refuse(
            "asks for scratch in a subgraph that nothing calls, so that AllocateTensors writes through an "
            "unset pointer; export the model with one signature");
    }
}

}  // namespace

bool hasOpenShape(const Tensor& tensor) {
    return tensor.dynamic && hasPlaceholderShape(tensor);
}

ModelNeeds needsOf(const Model& model, const PlanOptions& options) {
    ModelNeeds needs{.model = &model, .device = options.device.resolved()};
    addTensorHomes(needs);
    const UserScratch userScratch(model, options);
    const IndexedVector<GraphIndex, bool> invoked = invokedGraphs(model);
    ResourceVariables variables;
    for (const GraphIndex index : model.graphs.indexes()) {
        const Graph& graph = model.graphs[index];
        for (const OperatorIndex op : graph.operators.indexes()) {
            Preparation kernel(operandsOf(graph, graph.operators[op]), needs.device, needs.requests);
            kernel.isInvoked = invoked[index];
            within([&] { return fmt::format("{}: {}", model.name, operatorLabel(model, index, op)); },
                   [&] { prepareKernel(kernel, needs); });
            variables.prepare(kernel);
            if (const auto given = userScratch.givenFor(index, op)) {
                kernel.requestIfAny(*given, "--scratch");
                kernel.needs.knowledge = std::min(kernel.needs.knowledge, Knowledge::Estimated);
            }
            needs.requests += std::ssize(kernel.needs.scratch);
            needs.exact = needs.exact && kernel.needs.knowledge == Knowledge::Exact;
            needs.graphs[index].kernels.add(std::move(kernel.needs));
        }
    }
    needs.headBuffers += needs.requests;
    // A graph without outputs is only a sketch of some operators, and has no tail of its own.
    if (const auto checkTail = sdkRulesOf(needs.device.sdk).checkTail;
        checkTail != nullptr && !model.graphs[mainGraph].outputs.empty()) {
        checkTail(needs);
    }
    return needs;
}

}  // namespace arenascope::tflm
