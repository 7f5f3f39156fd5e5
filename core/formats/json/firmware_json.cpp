#include "core/formats/firmware_json.h"

#include <algorithm>

#include "core/formats/json/plan_fields.h"
#include "core/formats/json/plan_record.h"
#include "core/formats/json/verdict_fields.h"
#include "core/planning/budget/demand.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/runtimes/runtime_rules.h"

namespace arenascope {

template <typename Json>
void fields(Json& json, Fields<Json, SharedArena> arena) {
    json.field("bytes", arena.requiredBytes);
    json.field("head", arena.head);
    json.field("tail", arena.tail);
    json.field("tail_of_each", arena.tailOfEach);
    json.field("head_part", arena.headPart);
    json.field("tail_part", arena.tailPart);
    json.field("estimated", arena.estimated);
}

namespace {

constexpr std::string_view firmwareFormatName = "arenascope-firmware";
constexpr std::int32_t firmwareFormatVersion = 1;

std::vector<std::int64_t> signedPositions(const std::vector<std::size_t>& positions) {
    return {positions.begin(), positions.end()};
}

void writeOverwrite(JsonWriter& json, const Firmware& firmware, const Overwrite& overwrite) {
    const Buffer& buffer = firmware.bufferOf(overwrite);
    json.field("model", static_cast<std::int64_t>(overwrite.model));
    json.field("key", buffer.key);
    json.field("name", buffer.name);
    json.field("role", buffer.role);
    json.field("by", signedPositions(overwrite.by));
}

std::size_t readModelPosition(const JsonReader& json, const Firmware& firmware) {
    std::int32_t position = 0;
    json.read(position);
    require(position >= 0 && position < std::ssize(firmware.plans), "there is no model {}", position);
    return position;
}

/// Only the models can tell the shared arena, so its figures are taken as saved. They must suit the plans.
void readSharedArena(const JsonReader& json, Firmware& firmware) {
    SharedArena arena;
    json.field("shared", arena);
    json.member("deciding_model", [&](const JsonReader& position) {
        arena.decidingModel = readModelPosition(position, firmware);
    });
    const Bytes head = std::ranges::max(firmware.plans, {}, &Plan::totalBytes)->totalBytes;
    const Bytes largest = std::ranges::max(firmware.plans, {}, &Plan::requiredBytes)->requiredBytes;
    require(arena.head == head && arena.tailOfEach.size() == firmware.plans.size() &&
                arena.requiredBytes >= std::max(head + arena.tail, largest) && arena.headPart >= head &&
                arena.tailPart >= arena.tail,
            "\"shared\" does not suit the plans of its models; plan the models again");
    firmware.shared = arena;
}

void readFirmwareFields(const JsonReader& json, Firmware& firmware) {
    require(json.has("format") && json.get<std::string>("format") == firmwareFormatName,
            "it is not a saved firmware, whose \"format\" is \"{}\"", firmwareFormatName);
    const auto version = json.get<std::int32_t>("version");
    require(version == firmwareFormatVersion,
            "it is a firmware of version {}, and this program reads version {}", version,
            firmwareFormatVersion);
    json.field("options", firmware.options);
    std::vector<Bank> banks;
    for (const Bank& bank : firmware.options.budget.banks) {
        addBank(banks, bank);
    }
    json.member("models", [&](const JsonReader& list) {
        list.elements([&](const JsonReader& model) {
            require(firmware.plans.size() < mostFirmwareModels, "a firmware has at most {} models",
                    mostFirmwareModels);
            model.member("plan",
                         [&](const JsonReader& plan) { firmware.plans.push_back(readPlanFields(plan, {})); });
            const PlanOptions& own = firmware.plans.back()->schedule.options;
            require(own.runtime.name == firmware.options.runtime.name &&
                        own.device.resolved() == firmware.options.device.resolved(),
                    "its plan is for another runtime or device than the firmware");
        });
        require(!firmware.plans.empty(), "the list is empty");
    });
    if (rulesOf(firmware.options).shareArena != nullptr) {
        readSharedArena(json, firmware);
    }
    json.member("best_order", [&](const JsonReader& best) {
        best.field("required_bytes", firmware.bestOrder.requiredBytes);
        best.member("models", [&](const JsonReader& list) {
            list.elements([&](const JsonReader& position) {
                firmware.bestOrder.models.push_back(readModelPosition(position, firmware));
            });
        });
    });
    const auto operators = json.get<std::vector<std::string>>("operators");
    firmware.operators = {operators.begin(), operators.end()};
}

}  // namespace

std::string firmwareJson(const Firmware& firmware) {
    return JsonWriter::document([&](JsonWriter& json) {
        json.field("format", firmwareFormatName);
        json.field("version", firmwareFormatVersion);
        json.field("options", firmware.options);
        json.field("required_bytes", firmware.requiredBytes);
        json.field("separate_bytes", firmware.separateBytes);
        json.field("flash_bytes", firmware.flashBytes);
        json.field("estimated", firmware.estimated);
        json.field("unknown_sizes", firmware.hasUnknownSizes);
        json.field("has_errors", firmware.hasErrors);
        writeDeviceAndVerdict(json, firmware.options.device, firmware.verdict);
        json.extra("shared", firmware.shared);
        json.field("deciding_model", static_cast<std::int64_t>(firmware.decidingModel()));
        json.key("best_order").object([&] {
            json.field("models", signedPositions(firmware.bestOrder.models));
            json.field("required_bytes", firmware.bestOrder.requiredBytes);
        });
        json.field("operators", std::vector(firmware.operators.begin(), firmware.operators.end()));
        json.records("overwrites", firmware.overwrites,
                     [&](const Overwrite& overwrite) { writeOverwrite(json, firmware, overwrite); });
        std::size_t model = 0;
        json.records("models", firmware.plans, [&](const PlanPtr& plan) {
            json.field("name", firmware.nameOf(model++));
            json.field("required_bytes", plan->requiredBytes);
            json.field("total_bytes", plan->totalBytes);
            json.field("flash_bytes", flashBytesOf(plan->schedule));
            json.key("plan").object([&] { writePlanFields(json, *plan); });
        });
    });
}

bool isFirmwareJson(std::string_view text) {
    // Most documents are plans, which may be too large to parse twice.
    bool isFirmware = text.find(firmwareFormatName) != std::string_view::npos;
    if (isFirmware) {
        JsonReader::document(text, [&](const JsonReader& json) {
            isFirmware = json.has("format") && json.get<std::string>("format") == firmwareFormatName;
        });
    }
    return isFirmware;
}

Firmware parseFirmware(std::string_view text) {
    Firmware firmware;
    JsonReader::document(text, [&](const JsonReader& json) { readFirmwareFields(json, firmware); });
    return judgedFirmware(std::move(firmware));
}

}  // namespace arenascope
