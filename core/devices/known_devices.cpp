#include "core/devices/known_devices.h"

#include <algorithm>

namespace arenascope {

const std::vector<Device>& knownDevices() {
    static const std::vector<Device> devices = [] {
        std::vector<Device> found;
        for (const std::string_view name : namesOf(Cpu{})) {
            const Device device = usualDevice(parseName<Cpu>(name, "CPU"));
            if (std::ranges::none_of(found, [&](const Device& other) {
                    return other.kernels == device.kernels && other.simd == device.simd;
                })) {
                found.push_back(device);
            }
        }
        return found;
    }();
    return devices;
}

}  // namespace arenascope
