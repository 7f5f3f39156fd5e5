#include "core/reports/layer_report.h"

#include <algorithm>

#include "core/formats/json/json_writer.h"
#include "core/formats/json/plan_fields.h"
#include "core/model_file/file_account.h"
#include "core/planning/instructions/total_instructions.h"
#include "core/reports/html_page.h"
#include "core/reports/plan_sections.h"
#include "core/reports/provenance.h"
#include "core/tables/csv_table.h"

namespace arenascope {
namespace {

std::string_view meaningOf(FileUse use) {
    switch (use) {
        case FileUse::Constants: return "weights, biases and other constant tensors";
        case FileUse::Metadata: return "an offline plan, the converter's notes, labels";
        case FileUse::Quantization: return "scales, zero points and ranges";
        case FileUse::Names: return "names of tensors, signatures and the description";
        case FileUse::Structure: return "shapes, operators, their options, and the tables that link them";
        case FileUse::Unused: return "buffers that nothing refers to";
        case FileUse::Padding: break;
    }
    return "alignment, and bytes that no known field leads to";
}

std::string distinctTypes(const std::vector<const Tensor*>& tensors) {
    std::vector<std::string_view> types;
    for (const Tensor* tensor : tensors) {
        if (std::ranges::count(types, typeName(tensor->type)) == 0) {
            types.push_back(typeName(tensor->type));
        }
    }
    return fmt::to_string(fmt::join(types, ", "));
}

/// It stands beside the multiply-adds.
void addInstructions(PageSection& section, const std::vector<Layer>& layers, std::int64_t total) {
    const auto column =
        std::ranges::find(section.columns, "Scratch", &PageColumn::heading) - section.columns.begin();
    section.columns.insert(section.columns.begin() + column, {"Instructions", PageColumn::Right});
    for (auto row = section.rows.begin(); const Layer& layer : layers) {
        row->insert(row->begin() + column, instructionsText(layer.instructions));
        ++row;
    }
    section.lines.emplace_back(
        fmt::format("The instructions are an estimate for one run on this device: about {} together",
                    instructionsText(total)));
}

Page layersPage(const Plan& plan) {
    constexpr auto number = PageColumn::Right;
    const std::vector<Layer> layers = layersOf(plan);
    PageSection section{counted(std::ssize(layers), "layer"),
                        {{"Operator", number},
                         {"Type"},
                         {"Inputs"},
                         {"Outputs"},
                         {"Types"},
                         {"Weights", number},
                         {"Multiply-adds", number},
                         {"Scratch", number},
                         {"Tail", number},
                         {"Live", number},
                         {"Name"}}};
    Layer total;
    for (const Layer& layer : layers) {
        section.rows.push_back({layer.graph == mainGraph ? std::to_string(layer.op.value)
                                                         : fmt::format("{}:{}", layer.graph, layer.op),
                                layer.type, shapesText(layer.inputs), shapesText(layer.outputs),
                                typesText(layer), groupedDigits(layer.weights.value),
                                groupedDigits(layer.multiplyAdds), groupedDigits(layer.scratch.value),
                                groupedDigits(layer.tail.value),
                                layer.step.valid() ? groupedDigits(layer.live.value) : "", layer.name});
        total.weights += layer.weights;
        total.multiplyAdds += layer.multiplyAdds;
        total.tail += layer.tail;
    }
    section.lines = {
        fmt::format("Together: {} bytes of weights, {} multiply-adds, and {} bytes of tail",
                    groupedDigits(total.weights.value), groupedDigits(total.multiplyAdds),
                    groupedDigits(total.tail.value)),
        "Sizes are in bytes. Weights that several layers share count for the first of them. The tail is what "
        "the runtime keeps for the layer; the arena's tail also holds records that belong to no layer"};
    if (const std::int64_t instructions = instructionsOf(plan.schedule); instructions > 0) {
        addInstructions(section, layers, instructions);
    }
    return {plan.schedule.model->name,
            setupText(plan.schedule.options),
            {section, flashSection(plan), provenanceSection(plan)}};
}

}  // namespace

std::string shapesText(const std::vector<const Tensor*>& tensors) {
    std::vector<std::string> shapes(tensors.size());
    std::ranges::transform(tensors, shapes.begin(), [](const Tensor* tensor) {
        return tensor->shape.empty() ? "scalar" : fmt::to_string(fmt::join(tensor->shape, "x"));
    });
    return fmt::to_string(fmt::join(shapes, ", "));
}

std::string typesText(const Layer& layer) {
    const std::string from = distinctTypes(layer.inputs);
    const std::string to = distinctTypes(layer.outputs);
    return from == to || to.empty() ? from : from.empty() ? to : fmt::format("{} -> {}", from, to);
}

PageSection flashSection(const Plan& plan) {
    const ModelPtr& model = plan.schedule.model;
    if (!model || model->imagined || plan.schedule.programBytes) {
        return {};
    }
    const Bytes size = model->fileBytes();
    PageSection section{fmt::format("The model's file takes {}", exactSize(size)),
                        {{"Part"}, {"Bytes", PageColumn::Right}, {"Share", PageColumn::Right}, {"Holds"}}};
    for (const auto& [use, bytes] : accountOf(*model)) {
        section.rows.push_back({std::string(nameOf(use)), groupedDigits(bytes.value),
                                percentText(bytes, size), std::string(meaningOf(use))});
    }
    return section;
}

std::string layersCsv(const Plan& plan) {
    const auto text = [](std::string_view field) { return csvField(validUtf8(field)); };
    std::string csv =
        "subgraph,op,step,type,name,input_shapes,output_shapes,input_types,output_types,weight_bytes,"
        "multiply_adds,scratch_bytes,tail_bytes,live_bytes,estimated_instructions\n";
    const bool isTimed = instructionsOf(plan.schedule) > 0;
    for (const Layer& layer : layersOf(plan)) {
        const bool runs = layer.step.valid();
        csv += fmt::format("{},{},{},{},{},{},{},{},{},{},{},{},{},{},{}\n", layer.graph, layer.op,
                           runs ? std::to_string(layer.step.value) : "", text(layer.type), text(layer.name),
                           text(shapesText(layer.inputs)), text(shapesText(layer.outputs)),
                           text(distinctTypes(layer.inputs)), text(distinctTypes(layer.outputs)),
                           layer.weights, layer.multiplyAdds, layer.scratch, layer.tail,
                           runs ? std::to_string(layer.live.value) : "",
                           isTimed ? std::to_string(layer.instructions) : "");
    }
    return csv;
}

std::string layersJson(const Plan& plan) {
    const std::vector<Layer> layers = layersOf(plan);
    const std::int64_t instructions = instructionsOf(plan.schedule);
    return JsonWriter::document([&](JsonWriter& json) {
        const auto writeTensor = [&](const Tensor* tensor) {
            json.field("type", typeName(tensor->type));
            json.field("shape", tensor->shape);
        };
        json.field("format", "arenascope-layers");
        json.field("version", 1);
        json.field("name", plan.schedule.model->name);
        json.field("options", plan.schedule.options);
        json.field("file_bytes", plan.schedule.model->fileBytes());
        if (!plan.schedule.model->imagined) {
            json.field("file_parts", accountOf(*plan.schedule.model));
        }
        json.extra("estimated_instructions", instructions);
        json.records("layers", layers, [&](const Layer& layer) {
            json.field("subgraph", layer.graph);
            json.field("op", layer.op);
            json.field("step", layer.step);
            json.field("type", layer.type);
            json.field("name", layer.name);
            json.records("inputs", layer.inputs, writeTensor);
            json.records("outputs", layer.outputs, writeTensor);
            json.field("weight_bytes", layer.weights);
            json.field("multiply_adds", layer.multiplyAdds);
            if (instructions > 0) {
                json.field("estimated_instructions", layer.instructions);
            }
            json.field("scratch_bytes", layer.scratch);
            json.field("tail_bytes", layer.tail);
            json.field("live_bytes", layer.step.valid() ? std::optional(layer.live) : std::nullopt);
        });
    });
}

std::string layersMarkdown(const Plan& plan) {
    return pageAsMarkdown(layersPage(plan));
}

std::string layersHtml(const Plan& plan) {
    return pageAsHtml(layersPage(plan));
}

std::string layersText(const Plan& plan) {
    return pageAsText(layersPage(plan));
}

}  // namespace arenascope
