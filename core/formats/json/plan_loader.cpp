#include "core/base/limits.h"
#include "core/formats/json/json_reader.h"
#include "core/formats/json/plan_fields.h"
#include "core/formats/json/plan_record.h"
#include "core/formats/json/schedule_checks.h"
#include "core/formats/origin.h"
#include "core/formats/plan_json.h"
#include "core/ir/shape_inference.h"
#include "core/planning/runtimes/option_rules.h"
#include "core/planning/runtimes/runtime_rules.h"

namespace arenascope {
namespace {

struct SavedPlan {
    Schedule schedule;
    IndexedVector<BufferId, Bytes> offsets;
};

void requirePlanFormat(const JsonReader& json) {
    require(json.has("format") && json.get<std::string>("format") == planFormatName,
            "it is not a saved plan, whose \"format\" is \"{}\"", planFormatName);
    const auto version = json.get<std::int32_t>("version");
    require(version == planFormatVersion, "it is a plan of version {}, and this program reads version {}",
            version, planFormatVersion);
}

void readSavedBuffers(const JsonReader& list, SavedPlan& saved) {
    Schedule& schedule = saved.schedule;
    std::map<std::string, ArenaIndex> arenaNamed;
    for (const ArenaIndex arena : schedule.arenas.indexes()) {
        const std::string& name = schedule.arenas[arena].name;
        require(arenaNamed.emplace(name, arena).second, "two arenas are named \"{}\"", name);
    }
    list.elements([&](const JsonReader& json) {
        const auto id = json.get<BufferId>("id");
        require(id == schedule.buffers.nextIndex(), "its id is {}, but ids must count up from 0", id);
        Buffer& buffer = schedule.buffers.emplace_back();
        json.read(buffer);
        Bytes& offset = saved.offsets.emplace_back();
        if (json.has("arena")) {
            const auto name = json.get<std::string>("arena");
            require(arenaNamed.contains(name), "there is no arena \"{}\"", name);
            buffer.arena = arenaNamed[name];
            json.field("offset", offset);
        }
    });
}

SavedPlan readSavedPlan(const JsonReader& json) {
    SavedPlan saved;
    Schedule& schedule = saved.schedule;
    requirePlanFormat(json);
    json.field("model", schedule.origin);
    json.field("options", schedule.options);
    json.extra("assumptions", schedule.assumptions);
    json.field("arenas", schedule.arenas);
    json.member("buffers", [&](const JsonReader& list) { readSavedBuffers(list, saved); });
    json.field("steps", schedule.steps);
    json.extra("lists", schedule.lists);
    json.field("schedule", schedule);
    if (json.has("offsets_digest") && json.get<std::string>("offsets_digest") != digestOf(saved.offsets)) {
        schedule.options.runtime.planner.reset();  // The offsets are no longer the planner's.
    }
    std::vector<Bank> banks;
    for (const Bank& bank : schedule.options.budget.banks) {
        addBank(banks, bank);
    }
    return saved;
}

ModelPtr shapedAsSaved(const Model& model, const Schedule& schedule) {
    const Origin& origin = schedule.origin;
    const Graph& graph = model.graphs[schedule.entry];
    require(origin.inputShapes.size() == graph.inputs.size(), "it has {} input shapes for {} inputs",
            origin.inputShapes.size(), graph.inputs.size());
    std::map<TensorIndex, Shape> shapes;
    for (std::size_t slot = 0; slot < graph.inputs.size(); ++slot) {
        const Tensor& input = graph.tensors[graph.inputs[slot]];
        const Shape& shape = origin.inputShapes[slot];
        if (shape != input.shape) {
            require(shape.size() <= limits::rank &&
                        (sizeOf(input.type, shape) > 0_B || elementCount(input.shape) == 0),
                    "input {} cannot have the shape {}", slot, shapeText(shape));
            shapes[graph.inputs[slot]] = shape;
        }
    }
    return std::make_shared<const Model>(inferShapes(model, schedule.entry, shapes));
}

/// The model with the shapes that the plan was made for.
ModelPtr modelAsPlanned(const Model& model, const Schedule& schedule) {
    const Origin& origin = schedule.origin;
    require(lowerCase(origin.sha256) == sha256Of(model),
            "it was made for another model than {}: for {}, with the SHA-256 {}", model.name, origin.name,
            origin.sha256);
    require(model.graphs.has(schedule.entry), "the model has no subgraph {}", schedule.entry);
    if (schedule.options.whatIf.any() && !model.imagined) {
        return modelAsPlanned(changedNetwork(model, schedule.entry, schedule.options.whatIf), schedule);
    }
    if (const auto prepare = rulesOf(schedule.options).prepareModel;
        prepare != nullptr && !model.imagined && !model.sourceFile) {
        if (const ModelPtr prepared = prepare(model, schedule.options); prepared && prepared->sourceFile) {
            return modelAsPlanned(*prepared, schedule);
        }
    }
    if (const ModelPtr lengthened = withContextOf(model, schedule.options)) {
        return shapedAsSaved(*lengthened, schedule);
    }
    return shapedAsSaved(model, schedule);
}

/// An edit that makePlan would pass over must not be lost in silence.
void requireOffsetsKept(const Plan& plan, const IndexedVector<BufferId, Bytes>& offsets) {
    for (const BufferId id : offsets.indexes()) {
        require(plan.offsets[id] == offsets[id],
                "buffer {} follows another buffer to offset {}, so it cannot lie at {}; move both", id,
                plan.offsets[id], offsets[id]);
    }
}

PlanPtr judgedPlan(SavedPlan saved, const ModelPtr& model) {
    Schedule& schedule = saved.schedule;
    const IndexedVector<BufferId, Bytes>& offsets = saved.offsets;
    requireSoundStructure(schedule);
    if (model) {
        schedule.model = modelAsPlanned(*model, schedule);
        requireFitsModel(schedule);
    }
    PlanPtr plan = makePlan(std::move(schedule), {.ofBuffers = offsets});
    requireOffsetsKept(*plan, offsets);
    return plan;
}

}  // namespace

PlanPtr readPlanFields(const JsonReader& json, const ModelPtr& model) {
    return judgedPlan(readSavedPlan(json), model);
}

PlanPtr parsePlan(std::string_view json, const ModelPtr& model) {
    SavedPlan saved;
    JsonReader::document(json, [&](const JsonReader& root) { saved = readSavedPlan(root); });
    return judgedPlan(std::move(saved), model);
}

PlanPtr loadPlan(const Path& path, const ModelPtr& model) {
    const SharedData file = loadFile(path, FileAccess::Map);
    return within(path.string(), [&] { return parsePlan(asText(file.bytes), model); });
}

}  // namespace arenascope
