#include "core/reports/decoder_section.h"

#include "core/workflows/language_model.h"

namespace arenascope {

PageSection decoderSection(const Plan& plan) {
    const std::vector<DecoderPhase> phases = phasesOf(PlanPtr(PlanPtr(), &plan));
    if (phases.empty()) {
        return {};
    }
    const Graph& graph = plan.schedule.model->graphs[plan.schedule.entry];
    const Decoder decoder = *decoderOf(graph);
    Bytes perToken;
    for (const CachePart& part : decoder.cache) {
        Shape row = graph.tensors[part.tensor].shape;
        row[part.axis] = 1;
        perToken += sizeOf(graph.tensors[part.tensor].type, row);
    }
    PageSection section{fmt::format("A language model of {}, with a context of {}",
                                    counted(decoder.layers(), "layer"), counted(decoder.context, "token")),
                        {{"Phase"}, {"Arenas", PageColumn::Right}, {"In all", PageColumn::Right}, {"Note"}}};
    for (const DecoderPhase& phase : phases) {
        const Plan& own = *phase.plan;
        section.rows.push_back({phase.title(), groupedDigits(own.totalBytes.value),
                                groupedDigits(own.requiredBytes.value),
                                own.verdict       ? own.verdict->summary
                                : own.hasErrors() ? "has errors"
                                                  : ""});
    }
    section.lines.push_back(
        sentence("Its key-value cache takes {} for each token. Try another length with {}",
                 exactSize(perToken), mention("context")));
    if (phases.size() == 1 && decoder.tokens == 1) {
        section.lines.emplace_back(
            "The file has no prefill, so a prompt is read one token at a time, in the same memory");
    }
    return section;
}

}  // namespace arenascope
