#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/names.h"

namespace arenascope {

enum class Cpu : std::int8_t {
    Host,
    CortexM0,
    CortexM0Plus,
    CortexM3,
    CortexM23,
    CortexM33NoDsp,
    CortexM4,
    CortexM7,
    CortexM33,
    CortexM55,
    CortexM85,
    Esp32,
    Esp32S3,
    Riscv32,
};
constexpr auto namesOf(Cpu /*tag*/) {
    return Names{"host",      "cortex-m0", "cortex-m0plus", "cortex-m3",  "cortex-m23", "cortex-m33-nodsp",
                 "cortex-m4", "cortex-m7", "cortex-m33",    "cortex-m55", "cortex-m85", "esp32",
                 "esp32-s3",  "riscv32"};
}

enum class KernelLibrary : std::int8_t { Reference, CmsisNn, EspNn };
constexpr auto namesOf(KernelLibrary /*tag*/) {
    return Names{"reference", "cmsis-nn", "esp-nn"};
}

enum class Malloc : std::int8_t { FirstFit, NewlibNano, NewlibNano43 };
constexpr auto namesOf(Malloc /*tag*/) {
    return Names{"first-fit", "newlib-nano", "newlib-nano-4.3"};
}

/// The vector instructions by which a kernel library picks its code. `Pie` is the ESP32-S3's extension.
enum class Simd : std::int8_t { None, Dsp, Helium, Pie };

/// What the memory of a runtime depends on, apart from the model. The default is a 64-bit desktop.
struct Device {
    Cpu cpu = Cpu::Host;
    bool isMicrocontroller = false;
    Bytes pointerSize{8};
    Bytes enumSize{4};  ///< Arm's bare-metal ABI gives a small enum one byte.
    Simd simd = Simd::None;
    KernelLibrary kernels = KernelLibrary::Reference;
    Malloc malloc = Malloc::FirstFit;
    bool canDriveEthosU = true;  ///< Only a Cortex-M does, but the desktop rules no device out.

    bool operator==(const Device&) const = default;
};

/// The CPU with the kernel library and the malloc that its users usually build with.
Device usualDevice(Cpu cpu);

/// One CPU of each kind that gives other sizes than the rest, for a user who has named none.
inline constexpr std::array commonCpus{Cpu::CortexM0, Cpu::CortexM4, Cpu::CortexM55, Cpu::Esp32S3};

/// One block of RAM.
struct Bank {
    std::string name;
    Bytes capacity;

    bool operator==(const Bank&) const = default;
};

/// Refuses a name that is taken, and more banks than any chip has.
void addBank(std::vector<Bank>& banks, Bank bank);

}  // namespace arenascope
