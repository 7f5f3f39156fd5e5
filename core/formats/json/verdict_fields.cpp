#include "core/formats/json/verdict_fields.h"

namespace arenascope {
namespace {

void writeMemoryUse(JsonWriter& json, const MemoryUse& use) {
    json.field("state", use.state);
    json.field("capacity", use.capacity);
    json.field("reserve", use.reserve);
    json.field("used", use.used);
}

}  // namespace

void writeDeviceAndVerdict(JsonWriter& json, const DeviceOptions& device,
                           const std::optional<Verdict>& verdict) {
    json.key("device").object([&] {
        const Device resolved = device.resolved();
        json.extra("board", device.board);
        json.field("cpu", resolved.cpu);
        json.field("sdk", resolved.sdk);
        json.field("kernels", resolved.kernels);
        json.field("malloc", resolved.malloc);
    });
    if (!verdict) {
        return;
    }
    json.key("verdict").object([&] {
        json.field("fit", verdict->fit);
        json.field("summary", verdict->summary);
        if (verdict->ram) {
            json.field("available", verdict->available);
            json.field("headroom", verdict->headroom);
            json.key("ram").object([&] { writeMemoryUse(json, *verdict->ram); });
        }
        if (verdict->flash) {
            json.key("flash").object([&] { writeMemoryUse(json, *verdict->flash); });
        }
    });
    if (!verdict->banks.empty()) {
        json.records("banks", verdict->banks, [&](const MemoryUse& bank) {
            json.field("name", bank.name);
            writeMemoryUse(json, bank);
            json.field("holds", bank.holds);
        });
    }
}

}  // namespace arenascope
