#include "core/devices/device.h"

#include <algorithm>

#include "core/base/limits.h"

namespace arenascope {
namespace {

Device cortexM(Cpu cpu, Simd simd) {
    return {.cpu = cpu,
            .isMicrocontroller = true,
            .pointerSize = 4_B,
            .enumSize = 1_B,
            .simd = simd,
            .kernels = KernelLibrary::CmsisNn,
            .malloc = Malloc::NewlibNano};
}

/// The vendors' SDKs for these bring heaps of their own, for which first fit only stands in.
Device otherMicrocontroller(Cpu cpu, Simd simd, KernelLibrary kernels) {
    return {.cpu = cpu,
            .isMicrocontroller = true,
            .pointerSize = 4_B,
            .simd = simd,
            .kernels = kernels,
            .canDriveEthosU = false};
}

}  // namespace

Device usualDevice(Cpu cpu) {
    switch (cpu) {
        case Cpu::CortexM0:
        case Cpu::CortexM0Plus:
        case Cpu::CortexM3:
        case Cpu::CortexM23:
        case Cpu::CortexM33NoDsp: return cortexM(cpu, Simd::None);
        case Cpu::CortexM4:
        case Cpu::CortexM7:
        case Cpu::CortexM33: return cortexM(cpu, Simd::Dsp);
        case Cpu::CortexM55:
        case Cpu::CortexM85: return cortexM(cpu, Simd::Helium);
        case Cpu::Esp32: return otherMicrocontroller(cpu, Simd::None, KernelLibrary::EspNn);
        case Cpu::Esp32S3: return otherMicrocontroller(cpu, Simd::Pie, KernelLibrary::EspNn);
        case Cpu::Riscv32: return otherMicrocontroller(cpu, Simd::None, KernelLibrary::Reference);
        case Cpu::Host: break;
    }
    return {};
}

void addBank(std::vector<Bank>& banks, Bank bank) {
    constexpr std::size_t mostBanks = 16;
    bank.name = printable(bank.name);
    require(!bank.name.empty(), "a bank needs a name");
    require(std::ranges::count(banks, bank.name, &Bank::name) == 0, "two banks are named '{}'", bank.name);
    require(bank.capacity <= limits::bufferSize, "a bank may have {} at most",
            roundedSize(limits::bufferSize));
    require(banks.size() < mostBanks, "there may be {} banks at most", mostBanks);
    banks.push_back(std::move(bank));
}

}  // namespace arenascope
