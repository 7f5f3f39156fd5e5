#include "core/workflows/language_model.h"

#include <charconv>

#include "core/ir/operators/shape_math.h"
#include "core/planning/search/plan_model.h"

namespace arenascope {
namespace {

/// Gives each open dimension of the inputs that many tokens, and leaves the rest of the context to the cache.
std::map<std::string, Shape> shapesForTokens(const Graph& graph, const Decoder& decoder,
                                             std::int32_t tokens) {
    std::map<std::string, Shape> shapes;
    bool isOpen = false;
    for (std::size_t position = 0; position < graph.inputs.size(); ++position) {
        const Tensor& input = graph.tensors[graph.inputs[position]];
        const auto part = std::ranges::find(decoder.cache, graph.inputs[position], &CachePart::tensor);
        Shape& shape = shapes[std::to_string(position)] = input.shape;
        if (part != decoder.cache.end()) {
            shape[part->axis] = decoder.context - (part->update == CachePart::Appended ? tokens : 0);
            continue;
        }
        const std::size_t lengths =
            input.signature.size() -
            (!input.signature.empty() && std::ranges::count(decoder.masks, graph.inputs[position]) > 0 ? 1
                                                                                                       : 0);
        for (std::size_t axis = shape.size() > 1 ? 1 : 0; axis < lengths; ++axis) {
            isOpen = isOpen || input.signature[axis] == -1;
            shape[axis] = input.signature[axis] == -1 ? tokens : shape[axis];
        }
    }
    return isOpen ? shapes : std::map<std::string, Shape>();
}

}  // namespace

std::string DecoderPhase::title() const {
    return tokens == 1 ? "Decoding one token" : "Prefill of " + counted(tokens, "token");
}

std::vector<DecoderPhase> phasesOf(const PlanPtr& plan, const std::stop_token& stop) {
    constexpr std::int32_t usualPrompt = 128;
    const Schedule& schedule = plan->schedule;
    const std::optional<Decoder> own = schedule.model && !schedule.training
                                           ? decoderOf(schedule.model->graphs[schedule.entry])
                                           : std::nullopt;
    if (!own) {
        return {};
    }
    std::vector<DecoderPhase> phases{{own->tokens, plan}};
    const auto add = [&](std::int32_t tokens, const std::string& signature,
                         const std::map<std::string, Shape>& inputs) {
        PlanOptions options = schedule.options;
        options.shapes.signature = signature;
        options.shapes.inputs = inputs;
        if (const PlanPtr other = std::ranges::count(phases, tokens, &DecoderPhase::tokens) == 0
                                      ? tryPlan(schedule.model, options, stop)
                                      : nullptr) {
            phases.push_back({tokens, other});
        }
    };
    for (const Signature& signature : schedule.model->signatures) {
        if (const std::optional<Decoder> other = decoderOf(schedule.model->graphs[signature.graph])) {
            add(other->tokens, signature.name, {});
        }
    }
    const std::int32_t tokens = own->tokens == 1 ? std::clamp(own->context - 1, 1, usualPrompt) : 1;
    if (const auto shapes = shapesForTokens(schedule.model->graphs[schedule.entry], *own, tokens);
        phases.size() == 1 && !shapes.empty()) {
        add(tokens, schedule.options.shapes.signature, shapes);
    }
    std::ranges::sort(phases, std::greater{}, &DecoderPhase::tokens);
    return phases;
}

PlanOptions forDecoding(const Model& model, PlanOptions options) {
    for (const Signature& signature : model.signatures) {
        if (const auto decoder = decoderOf(model.graphs[signature.graph]);
            options.shapes.signature.empty() && decoder && decoder->tokens == 1) {
            options.shapes.signature = signature.name;
        }
    }
    return options;
}

std::vector<std::int32_t> parseTokens(std::string_view text) {
    constexpr std::string_view between = ",;[] \t\r\n";
    std::vector<std::int32_t> tokens;
    for (std::size_t start = text.find_first_not_of(between); start != std::string_view::npos;) {
        const std::string_view word = text.substr(start, text.find_first_of(between, start) - start);
        const auto [end, error] = std::from_chars(word.begin(), word.end(), tokens.emplace_back());
        require(error == std::errc() && end == word.end() && tokens.back() >= 0,
                "'{}' is not the number of a token; a model's file has no tokenizer, so give numbers such as "
                "1,15,7",
                printable(word));
        start = text.find_first_not_of(between, start + word.size());
    }
    require(!tokens.empty(), "the prompt is empty; give numbers such as 1,15,7");
    return tokens;
}

Generation generateTokens(const PlanPtr& plan, const GenerationRequest& request) {
    Execution execution(plan, {.check = request.check});
    TokenFeed feed(execution, request.ropeBase);
    const Decoder& decoder = feed.decoder();
    const std::int64_t runs = std::ssize(request.prompt) + request.newTokens - 1;
    require(runs <= decoder.context, "{}: that takes {}, but its context holds {}; lengthen it with {}",
            plan->schedule.model->name, counted(runs, "position"), decoder.context, mention("context"));
    Generation generation{.assumesRopeBase = decoder.cosines.valid()};
    std::int32_t token = 0;
    for (std::int64_t run = 0; run < runs; ++run) {
        const auto started = std::chrono::steady_clock::now();
        feed.begin(execution, run < std::ssize(request.prompt) ? request.prompt[run] : token);
        const Array result = feed.finish(execution);
        token = likeliestToken(result);
        generation.times.emplace_back(std::chrono::steady_clock::now() - started);
        if (decoder.tokenIds.valid() && run + 1 >= std::ssize(request.prompt)) {
            generation.tokens.push_back(token);
        }
        generation.faults.insert(generation.faults.end(), execution.faults().begin(),
                                 execution.faults().end());
        generation.results.type = result.type;
        generation.results.shape = joinShapes({{static_cast<std::int32_t>(runs)}, result.shape});
        generation.results.data.insert(generation.results.data.end(), result.data.begin(), result.data.end());
    }
    return generation;
}

}  // namespace arenascope
