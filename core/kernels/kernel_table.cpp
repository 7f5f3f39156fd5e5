#include "core/kernels/kernel_table.h"

#include <map>
#include <memory>

#include "core/base/error.h"
#include "core/ir/operator_rules.h"

namespace arenascope {

#define X(family) KernelRows family();
#include "core/kernels/kernel_families.inc"
#undef X

namespace {

const KernelEntry* findKernel(OpCode code, std::string_view customName) {
    static const auto table = [] {
        const std::vector<KernelRows> families{
#define X(family) family(),

#include "core/kernels/kernel_families.inc"
#undef X
        };
        std::map<std::pair<OpCode, std::string_view>, KernelEntry> entries;
        for (const KernelRows& rows : families) {
            for (const KernelRow& row : rows) {
                entries.emplace(std::pair(row.code, row.customName), row.entry);
            }
        }
        return entries;
    }();
    const auto found = table.find({code, customName});
    return found == table.end() ? nullptr : &found->second;
}

}  // namespace

const KernelEntry* kernelFor(OpCode code) {
    return findKernel(code, {});
}

const KernelEntry* kernelFor(const Operator& op) {
    return findKernel(op.code, op.code == OpCode::CUSTOM ? op.customName : std::string_view());
}

std::vector<Array> resultsOnConstants(const Operands& operands) {
    constexpr std::size_t workspaceAlignment = 64;
    const KernelEntry* entry = kernelFor(*operands.op);
    require(entry != nullptr && ruleFor(*operands.op)->changedInputs == 0, "there is no kernel for it");
    const ForwardKernel kernel = entry->prepareForward(operands);

    std::vector<ConstData> inputs;
    inputs.reserve(operands.inputs.size());
    for (const Tensor* input : operands.inputs) {
        inputs.push_back(input != nullptr ? input->data : ConstData());
    }
    std::vector<Array> results(operands.outputs.size());
    std::vector<MutableData> outputs(results.size());
    for (std::size_t slot = 0; slot < results.size(); ++slot) {
        const Tensor& output = operands.output(slot);
        results[slot] = {output.type, output.shape, std::vector<std::byte>(output.size().count())};
        outputs[slot] = results[slot].data;
    }
    std::vector<std::byte> workspace(kernel.workspace.count() + workspaceAlignment);
    void* start = workspace.data();
    std::size_t room = workspace.size();
    std::align(workspaceAlignment, kernel.workspace.count(), start, room);
    kernel.run({.inputs = inputs, .outputs = outputs, .workspace = {static_cast<std::byte*>(start), room}});
    return results;
}

}  // namespace arenascope
