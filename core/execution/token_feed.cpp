#include "core/execution/token_feed.h"

#include <cmath>

#include "core/ir/operators/shape_math.h"
#include "core/kernels/element_access.h"

namespace arenascope {
namespace {

const Graph& decoderGraphOf(const Schedule& schedule) {
    return schedule.model->graphs[schedule.entry];
}

std::size_t placeAmong(const std::vector<TensorIndex>& ends, TensorIndex tensor) {
    return static_cast<std::size_t>(std::ranges::find(ends, tensor) - ends.begin());
}

std::size_t resultOf(const Graph& graph, const Decoder& decoder) {
    const auto result = std::ranges::find_if(graph.outputs, [&](TensorIndex output) {
        return std::ranges::count(decoder.cache, output, &CachePart::returned) == 0;
    });
    return static_cast<std::size_t>(result - graph.outputs.begin());
}

/// Copies the last row of `returned` to that row of the cache.
void keepLastRow(const Array& returned, const Tensor& cache, std::size_t axis, std::int64_t row,
                 MutableData bytes) {
    const AxisSplit from(returned.shape, axis);
    const AxisSplit to(cache.shape, axis);
    const std::int64_t width = from.inner * elementWidth(cache);
    for (std::int64_t outer = 0; outer < to.outer && row < to.length; ++outer) {
        std::copy_n(&returned.data[((outer + 1) * from.length - 1) * width], width,
                    &bytes[(outer * to.length + row) * width]);
    }
}

}  // namespace

std::optional<Sentence> TokenFeed::refusalOf(const Schedule& schedule) {
    const std::optional<Decoder> decoder =
        schedule.training ? std::nullopt : decoderOf(decoderGraphOf(schedule));
    if (!decoder) {
        return "it has no key-value cache";
    }
    const Graph& graph = decoderGraphOf(schedule);
    if (decoder->tokens != 1) {
        return sentence("one run takes {}; choose the graph that decodes with {}",
                        counted(decoder->tokens, "token"), mention("signature"));
    }
    if (decoder->cache.front().update == CachePart::Appended && decoder->masks.empty()) {
        return "its cache grows, and no mask hides the empty rows, so each token needs a plan of its own";
    }
    return resultOf(graph, *decoder) == graph.outputs.size()
               ? std::optional<Sentence>("it gives nothing but its cache")
               : std::nullopt;
}

TokenFeed::TokenFeed(Execution& execution, double ropeBase) : ropeBase_(ropeBase) {
    const Schedule& schedule = execution.plan().schedule;
    if (const auto refusal = refusalOf(schedule)) {
        fail("{}: it cannot run token by token: {}", schedule.model->name, *refusal);
    }
    const Graph& graph = decoderGraphOf(schedule);
    decoder_ = *decoderOf(graph);
    for (const CachePart& part : decoder_.cache) {
        if (const Tensor& cache = graph.tensors[part.tensor]; !cache.variable) {
            execution.setInput(placeAmong(graph.inputs, part.tensor),
                               std::vector<std::byte>(cache.size().count()));
        }
    }
}

void TokenFeed::set(Execution& execution, TensorIndex input,
                    const std::function<double(std::int64_t)>& valueAt) const {
    if (!input.valid()) {
        return;
    }
    const Graph& graph = decoderGraphOf(execution.plan().schedule);
    const Tensor& tensor = graph.tensors[input];
    const ElementAccess access(tensor);
    std::vector<std::byte> bytes(tensor.size().count());
    for (std::int64_t index = 0, count = tensor.elements(); index < count; ++index) {
        isFloating(tensor.type) || holdsQuantized(tensor)
            ? access.setReal(bytes, index, valueAt(index))
            : access.setInteger(bytes, index, std::llround(valueAt(index)));
    }
    execution.setInput(placeAmong(graph.inputs, input), bytes);
}

void TokenFeed::begin(Execution& execution, std::int32_t token) {
    const Schedule& schedule = execution.plan().schedule;
    require(position_ < decoder_.context, "{}: its context of {} is full; lengthen it with {}",
            schedule.model->name, counted(decoder_.context, "token"), mention("context"));
    const Graph& graph = decoderGraphOf(schedule);
    set(execution, decoder_.tokenIds, [&](std::int64_t) { return token; });
    for (const TensorIndex input : decoder_.positions) {
        set(execution, input, [&](std::int64_t) { return position_; });
    }
    for (const TensorIndex input : decoder_.masks) {
        // A mask is added to the scores, unless it is a list of ones and zeros.
        constexpr double hidden = -1e9;
        const Tensor& mask = graph.tensors[input];
        const bool isAdded = (isFloating(mask.type) || holdsQuantized(mask)) && mask.rank() != 2;
        const std::int64_t own =
            decoder_.cache.front().update == CachePart::Appended ? decoder_.context - 1 : position_;
        set(execution, input, [&](std::int64_t index) {
            const bool isSeen = index % decoder_.context < position_ || index % decoder_.context == own;
            return isAdded ? (isSeen ? 0 : hidden) : (isSeen ? 1 : 0);
        });
    }
    for (const TensorIndex input : {decoder_.cosines, decoder_.sines}) {
        set(execution, input, [&](std::int64_t index) {
            const std::int64_t pairs = std::max(graph.tensors[input].shape.back() / 2, 1);
            const double angle = position_ * std::pow(ropeBase_, -static_cast<double>(index % pairs) /
                                                                     static_cast<double>(pairs));
            return input == decoder_.cosines ? std::cos(angle) : std::sin(angle);
        });
    }
    execution.beginNextRun();
}

Array TokenFeed::finish(Execution& execution) {
    execution.runToEnd();
    const Schedule& schedule = execution.plan().schedule;
    const Graph& graph = decoderGraphOf(schedule);
    for (const CachePart& part : decoder_.cache) {
        const std::size_t input = placeAmong(graph.inputs, part.tensor);
        if (input == graph.inputs.size()) {
            continue;  // A variable keeps its value by itself.
        }
        if (part.update == CachePart::InPlace) {
            execution.setInput(
                input, execution.valueOf(schedule.routines[schedule.passes.front()].inputs[input]).data);
            continue;
        }
        Array returned = execution.output(placeAmong(graph.outputs, part.returned));
        if (part.update == CachePart::Appended) {
            const ConstData before = execution.input(input);
            std::vector<std::byte> bytes(before.begin(), before.end());
            keepLastRow(returned, graph.tensors[part.tensor], part.axis, position_, bytes);
            returned.data = std::move(bytes);
        }
        execution.setInput(input, returned.data);
    }
    ++position_;
    return execution.output(resultOf(graph, decoder_));
}

std::int32_t likeliestToken(const Array& logits) {
    const std::vector<double> values = storedValues(logits.type, logits.data);
    const auto last = std::span(values).last(
        std::min<std::size_t>(values.size(), logits.shape.empty() ? 1 : logits.shape.back()));
    return static_cast<std::int32_t>(std::ranges::max_element(last) - last.begin());
}

}  // namespace arenascope
