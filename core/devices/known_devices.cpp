#include "core/devices/known_devices.h"

#include <algorithm>

namespace arenascope {

std::vector<Device> buildsFor(Cpu cpu) {
    std::vector<Device> builds;
    for (const std::string_view name : namesOf(Sdk{})) {
        const Sdk sdk = parseName<Sdk>(name, "SDK");
        for (const KernelLibrary kernels : kernelsOffered(sdk, cpu)) {
            builds.emplace_back(usualDevice(cpu, sdk)).kernels = kernels;
        }
    }
    return builds;
}

const std::vector<Device>& knownDevices() {
    static const std::vector<Device> devices = [] {
        std::vector<Device> found;
        for (const std::string_view name : namesOf(Cpu{})) {
            for (const Device& device : buildsFor(parseName<Cpu>(name, "CPU"))) {
                const auto hasSameKernels = [&](const Device& other) {
                    return other.sdk == device.sdk && other.kernels == device.kernels &&
                           (other.simd == device.simd || device.kernels == KernelLibrary::Reference);
                };
                if (std::ranges::none_of(found, hasSameKernels)) {
                    found.push_back(device);
                }
            }
        }
        return found;
    }();
    return devices;
}

}  // namespace arenascope
