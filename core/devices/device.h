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
    Esp32C3,
    Esp32P4,
    Riscv32,
    CortexA,
};
constexpr auto namesOf(Cpu /*tag*/) {
    return Names{"host",      "cortex-m0", "cortex-m0plus", "cortex-m3",  "cortex-m23", "cortex-m33-nodsp",
                 "cortex-m4", "cortex-m7", "cortex-m33",    "cortex-m55", "cortex-m85", "esp32",
                 "esp32-s3",  "esp32-c3",  "esp32-p4",      "riscv32",    "cortex-a"};
}

/// A packaging of TFLite Micro: its version, its build flags and its kernel library.
enum class Sdk : std::int8_t { Upstream, Arduino, Pico, Zephyr41, Zephyr44, Esp13, Esp14 };
constexpr auto namesOf(Sdk /*tag*/) {
    return Names{"upstream", "arduino", "pico", "zephyr-4.1", "zephyr-4.4", "esp-1.3", "esp-1.4"};
}

enum class KernelLibrary : std::int8_t { Reference, CmsisNn, EspNn };
constexpr auto namesOf(KernelLibrary /*tag*/) {
    return Names{"reference", "cmsis-nn", "esp-nn"};
}

enum class Malloc : std::int8_t { FirstFit, NewlibNano, NewlibNano43 };
constexpr auto namesOf(Malloc /*tag*/) {
    return Names{"first-fit", "newlib-nano", "newlib-nano-4.3"};
}

/// The vector instructions by which a kernel library picks its code. `Pie` is the ESP32-S3's extension, and
/// `RiscvPie` the ESP32-P4's.
enum class Simd : std::int8_t { None, Dsp, Helium, Pie, RiscvPie };

/// What the memory of a runtime depends on, apart from the model. The default is a 64-bit desktop.
struct Device {
    Cpu cpu = Cpu::Host;
    bool isMicrocontroller = false;
    Bytes pointerSize{8};
    Bytes enumSize{4};  ///< Arm's bare-metal ABI gives a small enum one byte.
    Simd simd = Simd::None;
    KernelLibrary kernels = KernelLibrary::Reference;
    /// Upstream has no ESP-NN, so with those kernels it stands for whichever release a new project gets.
    Sdk sdk = Sdk::Upstream;
    Malloc malloc = Malloc::FirstFit;
    bool canDriveEthosU = true;  ///< Only a Cortex-M does, but the desktop rules no device out.

    bool operator==(const Device&) const = default;
};

/// The CPU with the kernel library and the malloc that users of this SDK usually build with.
Device usualDevice(Cpu cpu, Sdk sdk = Sdk::Upstream);

/// The kernel libraries that the SDK offers for the CPU, its default first. Empty if it is not built for it.
std::vector<KernelLibrary> kernelsOffered(Sdk sdk, Cpu cpu);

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
