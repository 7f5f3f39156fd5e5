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

Device deviceOf(Cpu cpu) {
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
        case Cpu::Esp32:
        case Cpu::Esp32C3: return otherMicrocontroller(cpu, Simd::None, KernelLibrary::EspNn);
        case Cpu::Esp32S3: return otherMicrocontroller(cpu, Simd::Pie, KernelLibrary::EspNn);
        case Cpu::Esp32P4: return otherMicrocontroller(cpu, Simd::RiscvPie, KernelLibrary::EspNn);
        case Cpu::CortexA: return {.cpu = cpu, .canDriveEthosU = false};
        case Cpu::Riscv32: return otherMicrocontroller(cpu, Simd::None, KernelLibrary::Reference);
        case Cpu::Host: break;
    }
    return {};
}

}  // namespace

std::vector<KernelLibrary> kernelsOffered(Sdk sdk, Cpu cpu) {
    using enum KernelLibrary;
    const Device device = deviceOf(cpu);
    const auto onlyIf = [](bool isBuilt, std::vector<KernelLibrary> libraries) {
        return isBuilt ? std::move(libraries) : std::vector<KernelLibrary>();
    };
    switch (sdk) {
        // Both bring their own copy of CMSIS-NN, and no board of theirs has Helium.
        case Sdk::Arduino: return onlyIf(device.kernels == CmsisNn && device.simd != Simd::Helium, {CmsisNn});
        case Sdk::Pico:
            return onlyIf(cpu == Cpu::CortexM0 || cpu == Cpu::CortexM0Plus || cpu == Cpu::CortexM33,
                          {CmsisNn});
        case Sdk::Zephyr41:
        case Sdk::Zephyr44:
            return device.kernels == CmsisNn ? std::vector{Reference, CmsisNn}
                                             : onlyIf(device.isMicrocontroller, {Reference});
        case Sdk::Esp13: return onlyIf(device.kernels == EspNn && cpu != Cpu::Esp32P4, {EspNn});
        case Sdk::Esp14: return onlyIf(device.kernels == EspNn, {EspNn});
        case Sdk::Upstream: break;
    }
    return device.kernels == Reference ? std::vector{Reference} : std::vector{device.kernels, Reference};
}

Device usualDevice(Cpu cpu, Sdk sdk) {
    Device device = deviceOf(cpu);
    device.sdk = sdk;
    if (const std::vector<KernelLibrary> offered = kernelsOffered(sdk, cpu); !offered.empty()) {
        device.kernels = offered.front();
    }
    return device;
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
