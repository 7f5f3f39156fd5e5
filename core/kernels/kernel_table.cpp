#include "core/kernels/kernel_table.h"

#include <map>

namespace arenascope {

#define X(family) KernelRows family();
#include "core/kernels/kernel_families.inc"
#undef X

const KernelEntry* kernelFor(OpCode code) {
    static const auto table = [] {
        const std::vector<KernelRows> families{
#define X(family) family(),
#include "core/kernels/kernel_families.inc"
#undef X
        };
        std::map<OpCode, KernelEntry> entries;
        for (const KernelRows& rows : families) {
            for (const KernelRow& row : rows) {
                entries.emplace(row.code, row.entry);
            }
        }
        return entries;
    }();
    const auto found = table.find(code);
    return found == table.end() ? nullptr : &found->second;
}

}  // namespace arenascope
