#include "core/kernels/kernel_table.h"

#include <map>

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

}  // namespace arenascope
