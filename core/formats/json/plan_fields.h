#pragma once

#include "core/formats/json/saved_shares.h"
#include "core/planning/schedule.h"

// The JSON fields of a schedule's parts. Each list serves JsonWriter and JsonReader alike, so what is saved
// is what is loaded.
namespace arenascope {

constexpr std::string_view planFormatName = "arenascope-plan";
constexpr std::int32_t planFormatVersion = 1;

template <typename Json, typename T>
using Fields = typename Json::template Ref<T>;

constexpr auto namesOf(Event<BufferId>::Kind /*tag*/) {
    return Names{"claim", "release"};
}

template <typename Json>
void fields(Json& json, Fields<Json, Origin> origin) {
    json.field("name", origin.name);
    json.field("sha256", origin.sha256);
    json.field("constant_bytes", origin.constantBytes);
    json.extra("file_bytes", origin.fileBytes);
    json.field("input_shapes", origin.inputShapes);
}

template <typename Json>
void fields(Json& json, Fields<Json, Bank> bank) {
    json.field("name", bank.name);
    json.field("capacity", bank.capacity);
}

class JsonReader;
class JsonWriter;

// These two follow the option table.
void fields(JsonWriter& json, const PlanOptions& options);
void fields(const JsonReader& json, PlanOptions& options);

template <typename Json>
void fields(Json& json, Fields<Json, ByteRange> range) {
    json.field("begin", range.begin);
    json.field("end", range.end);
}

template <typename Json>
void fields(Json& json, Fields<Json, Range> range) {
    json.field("begin", range.begin);
    json.field("end", range.end);
}

template <typename Json>
void fields(Json& json, Fields<Json, Window> window) {
    json.field("start", window.start);
    json.field("row_size", window.rowSize);
    json.field("tensor_size", window.tensorSize);
    json.extra("previous", window.previous);
}

template <typename Json>
void fields(Json& json, Fields<Json, CacheRows> cache) {
    json.field("layer", cache.layer);
    json.field("holds_values", cache.holdsValues);
    json.field("tokens", cache.tokens);
    json.extra("stays_put", cache.staysPut);
}

template <typename Json>
void fields(Json& json, Fields<Json, Operand> operand) {
    json.field("port", operand.port);
    json.extra("slot", operand.slot);
    json.field("buffer", operand.buffer);
    json.field("access", operand.access);
    json.extra("bytes", operand.part, ByteRange());
}

template <typename Json>
void fields(Json& json, Fields<Json, Step> step) {
    json.field("phase", step.phase);
    json.extra("subgraph", step.graph, mainGraph);
    json.field("op", step.op);
    json.field("type", step.type);
    json.extra("part", step.part);
    json.extra("children", step.children);
    json.extra("instructions", step.instructions);
    json.extra("rows", step.rows);
    json.field("operands", step.operands);
}

template <typename Json>
void fields(Json& json, Fields<Json, SavedShares::Overlap> overlap) {
    json.field("input", overlap.input);
    json.field("distance", overlap.distance);
}

template <typename Json>
void fields(Json& json, Fields<Json, SavedShares::Copy> part) {
    json.field("source", part.source);
    json.field("from", part.from);
    json.field("to", part.to);
    json.field("size", part.size);
}

/// Without its arena, which the file gives by name.
template <typename Json>
void fields(Json& json, Fields<Json, Buffer> buffer) {
    json.field("key", buffer.key);
    json.field("name", buffer.name);
    json.field("role", buffer.role);
    json.field("size", buffer.size);
    json.field("first", buffer.first.value);
    json.field("last", buffer.last.value);
    json.extra("subgraph", buffer.graph, mainGraph);
    json.extra("tensor", buffer.tensor);
    json.extra("storage", buffer.storage);
    json.extra("alignment", buffer.alignment, 1_B);
    SavedShares shares(buffer.shares);
    json.extra("alias_of", shares.aliasOf);
    json.extra("pinned", buffer.pinned);
    json.extra("safe_overlaps", shares.overlaps);
    json.extra("copies", shares.copies);
    json.extra("loop_value", shares.loopValue);
    if constexpr (!std::is_const_v<std::remove_reference_t<decltype(buffer)>>) {
        buffer.shares = shares.joined();
    }
    json.extra("rule", buffer.rule);
    json.extra("window", buffer.window);
    json.extra("cache", buffer.cache);
}

template <typename Json>
void fields(Json& json, Fields<Json, Event<BufferId>> event) {
    json.field("kind", event.kind);
    json.field("buffer", event.id);
}

template <typename Json>
void fields(Json& json, Fields<Json, Arena::Mirror::Image> image) {
    json.field("buffer", image.buffer);
    json.field("model", image.model);
    json.field("copy", image.copy);
}

template <typename Json>
void fields(Json& json, Fields<Json, Arena::Mirror> mirror) {
    json.field("source", mirror.source);
    json.field("copies", mirror.copies);
    json.field("images", mirror.images);
}

template <typename Json>
void fields(Json& json, Fields<Json, Arena::MallocResult::Block> block) {
    json.field("buffer", block.buffer);
    json.field("offset", block.offset);
}

template <typename Json>
void fields(Json& json, Fields<Json, Arena::MallocResult> result) {
    json.field("heap_size", result.heapSize);
    json.field("blocks", result.blocks);
}

template <typename Json>
void fields(Json& json, Fields<Json, Arena> arena) {
    json.field("name", arena.name);
    json.extra("block_header", arena.blockHeader);
    json.extra("plans_overlaps", arena.plansOverlaps);
    json.extra("mirror", arena.mirror);
    json.extra("exact", arena.exact, true);
    json.extra("most_on_a_device", arena.mostOnADevice);
    json.extra("malloc", arena.mallocResult);
    json.field("events", arena.events);
}

template <typename Json>
void fields(Json& json, Fields<Json, OutsidePart::Entry> entry) {
    json.field("label", entry.label);
    json.field("bytes", entry.bytes);
    json.extra("cause", entry.cause);
    json.extra("subgraph", entry.graph);
    json.extra("op", entry.op);
}

template <typename Json>
void fields(Json& json, Fields<Json, OutsidePart> part) {
    json.field("name", part.name);
    json.field("bytes", part.bytes);
    json.field("exact", part.exact);
    json.extra("why", part.why);
    json.extra("entries", part.entries);
    json.extra("buffers", part.buffers);
    json.extra("borrows_arenas", part.borrowsArenas);
    json.extra("rounds_total_to", part.roundsTotalTo);
}

template <typename Json>
void fields(Json& json, Fields<Json, Finding> finding) {
    json.field("level", finding.level);
    json.field("kind", finding.kind);
    json.field("message", finding.message);
    json.field("buffers", finding.buffers);
    json.extra("step", finding.step);
}

template <typename Json>
void fields(Json& json, Fields<Json, SlotLists> lists) {
    json.field("alloc", lists.alloc);
    json.field("free", lists.free);
}

template <typename Json>
void fields(Json& json, Fields<Json, Routine> routine) {
    json.extra("subgraph", routine.graph, mainGraph);
    json.field("first_step", routine.steps.first);
    json.field("past_step", routine.steps.past);
    json.field("inputs", routine.inputs);
    json.field("outputs", routine.outputs);
    json.extra("target", routine.target);
    json.extra("repeats", routine.repeats, 1);
}

template <typename Json>
void fields(Json& json, Fields<Json, TrainingFormulas> formulas) {
    json.field("loss", formulas.loss);
    json.field("from_logits", formulas.fromLogits);
    json.field("probability_floor", formulas.probabilityFloor);
    json.field("floor_is_added", formulas.floorIsAdded);
    json.field("loss_scale", formulas.lossScale);
    json.field("gradient_scale", formulas.gradientScale);
    json.field("optimizer", formulas.optimizer);
    json.field("update_scale", formulas.updateScale);
    json.field("epsilon_inside_root", formulas.epsilonInsideRoot);
    json.field("default_beta2", formulas.defaultBeta2);
    json.extra("reads_adam_from_metadata", formulas.readsAdamFromMetadata, true);
}

template <typename Json>
void fields(Json& json, Fields<Json, SplitSizes> split) {
    json.field("least_head_part", split.leastHeadPart);
    json.field("tail_part", split.tailPart);
    json.field("alignment", split.alignment);
}

/// What only loading needs: the rest of the schedule has its places at the top of the file.
template <typename Json>
void fields(Json& json, Fields<Json, Schedule> schedule) {
    json.field("entry", schedule.entry);
    json.field("routines", schedule.routines);
    json.field("passes", schedule.passes);
    json.extra("training", schedule.training);
    json.field("outside", schedule.outside);
    json.extra("split", schedule.split);
    json.extra("program_bytes", schedule.programBytes);
    json.field("findings", schedule.findings);
}

}  // namespace arenascope
