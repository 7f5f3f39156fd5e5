#include <algorithm>

#include "core/base/version.h"
#include "core/formats/json/json_writer.h"
#include "core/formats/json/plan_fields.h"
#include "core/formats/json/plan_record.h"
#include "core/formats/json/verdict_fields.h"
#include "core/formats/origin.h"
#include "core/formats/plan_json.h"
#include "core/planning/analysis/explain.h"
#include "core/planning/budget/demand.h"
#include "core/planning/budget/traffic.h"

namespace arenascope {
namespace {

std::vector<BufferId> buffersUsed(const Step& step, bool (Operand::*used)() const) {
    std::vector<BufferId> buffers;
    for (const Operand& operand : step.operands) {
        if ((operand.*used)()) {
            buffers.push_back(operand.buffer);
        }
    }
    std::ranges::sort(buffers);
    buffers.erase(std::ranges::unique(buffers).begin(), buffers.end());
    return buffers;
}

void writeTotals(JsonWriter& json, const Plan& plan) {
    json.field("total_bytes", plan.totalBytes);
    json.field("required_bytes", plan.requiredBytes);
    json.field("estimated", plan.estimated);
    json.field("unknown_sizes", plan.hasUnknownSizes);
    json.field("lower_bound", plan.lowerBound);
    json.field("peak_step", plan.peakStep);
    writeDeviceAndVerdict(json, plan.schedule.options.device, plan.verdict);
    json.field("offsets_digest", digestOf(plan.offsets));
}

void writeBuffer(JsonWriter& json, const Plan& plan, BufferId id) {
    const Buffer& buffer = plan.schedule.buffers[id];
    json.field("id", id);
    if (buffer.arena.valid()) {
        json.field("arena", plan.schedule.arenas[buffer.arena].name);
        json.field("offset", plan.offsets[id]);
    } else {
        json.key("arena").null();
    }
    fields(json, buffer);
    json.extra("overlaps", plan.overlaps[id]);
    json.field("why", whyAlive(plan, id));
}

}  // namespace

void writePlanFields(JsonWriter& json, const Plan& plan) {
    const Schedule& schedule = plan.schedule;
    const IndexedVector<ArenaIndex, double> shares = trafficShares(schedule);
    json.field("format", planFormatName);
    json.field("version", planFormatVersion);
    json.field("made_by", fmt::format("arenascope {}", programVersion()));
    json.field("model", originOf(schedule));
    json.field("options", schedule.options);
    writeTotals(json, plan);
    json.field("outside", plan.outside);
    json.field("assumptions", schedule.assumptions);
    json.field("findings", plan.findings);
    json.records("arenas", schedule.arenas.indexes(), [&](ArenaIndex arena) {
        json.field("bytes", plan.arenas[arena].bytes);
        json.field("lower_bound", plan.arenas[arena].lowerBound);
        json.field("optimal", plan.arenas[arena].optimal);
        if (isMadeForBank(schedule, arena)) {
            json.field("traffic_share", shares[arena]);
        }
        fields(json, schedule.arenas[arena]);
    });
    json.records("buffers", schedule.buffers.indexes(), [&](BufferId id) { writeBuffer(json, plan, id); });
    json.records("steps", schedule.steps, [&](const Step& step) {
        fields(json, step);
        json.field("reads", buffersUsed(step, &Operand::reads));
        json.field("writes", buffersUsed(step, &Operand::writes));
    });
    json.extra("lists", schedule.lists);
    json.field("schedule", schedule);
}

std::string planJson(const Plan& plan) {
    return JsonWriter::document([&](JsonWriter& json) { writePlanFields(json, plan); });
}

}  // namespace arenascope
