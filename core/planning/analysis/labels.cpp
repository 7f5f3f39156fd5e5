#include "core/planning/analysis/labels.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/ir/tile_names.h"
#include "core/planning/checking/windows.h"

namespace arenascope {
std::string tensorCaption(std::string_view tensorName) {
    const std::optional<TilePart> part = parseTileName(tensorName);
    return part ? part->text() : layerNameOf(tensorName);
}

std::string bufferLabel(const Plan& plan, BufferId buffer) {
    return plan.labels().ofBuffer(buffer);
}

std::string bufferShape(const Plan& plan, BufferId buffer) {
    if (std::string rows = windowText(plan, buffer); !rows.empty()) {
        return rows;
    }
    const Tensor* tensor = plan.schedule.tensorOf(buffer);
    if (tensor == nullptr || tensor->dynamic) {
        return {};
    }
    const bool hasBatchOfOne = tensor->rank() > 1 && tensor->shape.front() == 1 && !tensor->isConstant();
    return tensor->shape.empty()
               ? "scalar"
               : fmt::to_string(fmt::join(std::span(tensor->shape).subspan(hasBatchOfOne ? 1 : 0), "×"));
}

std::string rowsText(Range rows) {
    return rows.count() == 1 ? fmt::format("row {}", rows.begin)
                             : fmt::format("rows {}–{}", rows.begin, rows.end - 1);
}

std::string windowText(const Plan& plan, BufferId id) {
    const Buffer& buffer = plan.schedule.buffers[id];
    return buffer.window && buffer.size < buffer.window->tensorSize ? rowsText(rowsHeldBy(buffer)) : "";
}

std::vector<StepIndex> stepsAtPeak(const Plan& plan) {
    std::vector<StepIndex> steps;
    for (const StepIndex step : plan.schedule.steps.indexes()) {
        if (plan.live[step] == plan.live[plan.peakStep]) {
            steps.push_back(step);
        }
    }
    return steps;
}

BufferId bufferNamed(const Plan& plan, std::string_view name) {
    if (name.empty()) {
        return {};  // Or it would be the first buffer without a name.
    }
    const auto& buffers = plan.schedule.buffers;
    for (const auto field : {&Buffer::key, &Buffer::name}) {
        if (const auto found = std::ranges::find(buffers, name, field); found != buffers.end()) {
            return BufferId(found - buffers.begin());
        }
    }
    for (const BufferId id : buffers.indexes()) {
        if (plan.labels().ofBuffer(id) == name) {
            return id;
        }
    }
    return {};
}

}  // namespace arenascope
