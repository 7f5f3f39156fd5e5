#include "sample_models/maker/transformers.h"

#include <cmath>
#include <fmt/format.h>
#include <numeric>

#include "core/ir/array.h"

namespace arenascope {
namespace {

/// Adds named operators with seeded weights.
class TransformerParts {
public:
    explicit TransformerParts(ModelBuilder& target) : builder(target) {}

    TensorIndex named(const std::string& name, TensorIndex tensor) {
        builder[tensor].name = prefix + name;
        return tensor;
    }

    TensorIndex op(const std::string& name, OpCode code, std::vector<TensorIndex> inputs,
                   OperatorOptions options = {}) {
        const TensorIndex result = named(name, builder.apply(code, std::move(inputs), std::move(options)));
        builder[result].type = isGgml(builder[result].type) ? ElementType::Float32 : builder[result].type;
        return result;
    }

    TensorIndex integers(const Shape& values) {
        return builder.integers({static_cast<std::int32_t>(values.size())}, values);
    }
    TensorIndex number(float value) { return builder.floats({1}, {value}); }
    TensorIndex reshape(const std::string& name, TensorIndex from, const Shape& shape) {
        return op(name, OpCode::RESHAPE, {from, integers(shape)}, {.dims = shape});
    }

    TensorIndex uniform(const Shape& shape, float centre, float range) {
        std::vector<float> values(elementCount(shape));
        std::ranges::generate(values, [&] { return centre + (2 * chance_.uniform() - 1) * range; });
        return builder.floats(shape, values);
    }

    TensorIndex weights(std::int32_t rows, std::int32_t columns, ElementType type = ElementType::Float32) {
        if (!isGgml(type)) {
            return uniform({rows, columns}, 0, std::sqrt(3.0F / static_cast<float>(columns)));
        }
        std::vector<std::uint8_t> blocks(sizeOf(type, {rows, columns}).count());
        std::ranges::generate(blocks, [&] { return chance_.below(256); });
        for (std::size_t scale = 0; scale < blocks.size(); scale += blockBytesOf(type)) {
            // The high byte of a float16 of either sign, near 1/32 or 1/512.
            blocks[scale + 1] = (blocks[scale + 1] & 0x80) | (type == ElementType::GgmlQ4 ? 0x28 : 0x18);
        }
        return builder.constant({rows, columns}, type, std::as_bytes(std::span(blocks)));
    }

    TensorIndex dense(const std::string& name, TensorIndex from, TensorIndex matrix) {
        return op(name, OpCode::FULLY_CONNECTED, {from, matrix, {}}, {.keepDims = true});
    }

    TensorIndex meanOfRow(const std::string& name, TensorIndex from) {
        return op(name, OpCode::MEAN, {from, integers({2})}, {.keepDims = true});
    }

    /// x / sqrt(mean(x²)) * gain.
    TensorIndex rmsNorm(const std::string& name, TensorIndex from, bool isFused) {
        constexpr float epsilon = 1e-5F;
        const TensorIndex gain = uniform({builder[from].shape.back()}, 1, 0.2F);
        if (isFused) {
            return op(name, OpCode::RMS_NORM, {from, gain}, {.epsilon = epsilon});
        }
        const TensorIndex squares =
            meanOfRow(name + "_mean", op(name + "_squares", OpCode::MUL, {from, from}));
        const TensorIndex factor = op(name + "_factor", OpCode::RSQRT,
                                      {op(name + "_spread", OpCode::ADD, {squares, number(epsilon)})});
        return op(name, OpCode::MUL, {op(name + "_plain", OpCode::MUL, {from, factor}), gain});
    }

    /// Swaps the tokens and the heads.
    TensorIndex turn(const std::string& name, TensorIndex from) {
        return op(name, OpCode::TRANSPOSE, {from, integers({0, 2, 1, 3})});
    }

    /// Of heads that are [1, heads, tokens, length]. The mask may be invalid.
    TensorIndex attend(TensorIndex queries, TensorIndex keys, TensorIndex values, TensorIndex mask) {
        const Shape shape = builder[queries].shape;
        const TensorIndex scaled =
            op("scaled", OpCode::MUL, {queries, number(1 / std::sqrt(static_cast<float>(shape[3])))});
        TensorIndex scores = op("scores", OpCode::BATCH_MATMUL, {scaled, keys}, {.transposeRight = true});
        scores = mask.valid() ? op("masked", OpCode::ADD, {scores, mask}) : scores;
        const TensorIndex mixed =
            op("mixed", OpCode::BATCH_MATMUL, {op("shares", OpCode::SOFTMAX, {scores}), values});
        return reshape("joined", turn("by_token", mixed), {1, shape[2], shape[1] * shape[3]});
    }

    ModelBuilder& builder;
    std::string prefix;

private:
    Network chance_{7};
};

class DecoderMaker : private TransformerParts {
public:
    DecoderMaker(ModelBuilder& target, const DecoderRecipe& recipe, std::int32_t tokens)
        : TransformerParts(target),
          recipe_(recipe),
          tokens_(tokens),
          headLength_(recipe.width / recipe.heads),
          isFused_(recipe.form == DecoderRecipe::Fused) {}

    void make() {
        const ElementType narrow = recipe_.blockWeights ? ElementType::GgmlQ4 : ElementType::Float32;
        const TensorIndex ids = named("token", builder.input({1, tokens_}, ElementType::Int32));
        position_ = named("position", builder.input({1}, isFused_ ? ElementType::Int64 : ElementType::Int32));
        mask_ = named("mask", builder.input({1, 1, tokens_, recipe_.context}));
        TensorIndex x =
            op("embedding", OpCode::GATHER, {weights(recipe_.vocabulary, recipe_.width, narrow), ids});
        addAngles();
        for (std::int32_t layer = 0; layer < recipe_.layers; ++layer) {
            prefix = fmt::format("l{}_", layer);
            x = op("sum1", OpCode::ADD, {x, attention(rmsNorm("norm1", x, isFused_))});
            const TensorIndex normed = rmsNorm("norm2", x, isFused_);
            const TensorIndex gate = dense("gate", normed, weights(recipe_.hidden, recipe_.width, narrow));
            const TensorIndex up = dense("up", normed, weights(recipe_.hidden, recipe_.width, narrow));
            const TensorIndex silu = op("silu", OpCode::MUL, {gate, op("sigmoid", OpCode::LOGISTIC, {gate})});
            const TensorIndex gated = op("gated", OpCode::MUL, {silu, up});
            x = op("sum2", OpCode::ADD,
                   {x, dense("down", gated, weights(recipe_.width, recipe_.hidden, narrow))});
        }
        prefix.clear();
        x = rmsNorm("norm", x, isFused_);
        std::vector<TensorIndex>& outputs = builder.graph().outputs;
        const TensorIndex logits = dense(
            "logits", x,
            weights(recipe_.vocabulary, recipe_.width, recipe_.blockWeights ? ElementType::GgmlQ8 : narrow));
        outputs.insert(outputs.begin(), logits);
    }

private:
    /// Powers of two make the sample's file the same on every platform.
    void addAngles() {
        std::vector<float> speeds(headLength_);
        for (std::int32_t at = 0; at < headLength_; ++at) {
            speeds[at] = std::ldexp(1.0F, -(at % (headLength_ / 2)) * 24 / headLength_);
        }
        TensorIndex place = op("place", OpCode::CAST, {position_});
        builder[place].type = ElementType::Float32;
        if (tokens_ > 1) {
            std::vector<float> offsets(tokens_);
            std::iota(offsets.begin(), offsets.end(), 0.0F);
            place = op("each_place", OpCode::ADD, {place, builder.floats({tokens_}, offsets)});
        }
        const Shape column = isFused_ ? Shape{1, tokens_, 1} : Shape{1, tokens_, 1, 1};
        const TensorIndex angles = op(
            "angles", OpCode::MUL, {reshape("places", place, column), builder.floats({headLength_}, speeds)});
        cosines_ = op("cos", OpCode::COS, {angles});
        sines_ = op("sin", OpCode::SIN, {angles});
        if (recipe_.form == DecoderRecipe::Returned) {
            start_ = op("start", OpCode::CONCATENATION, {integers({0, 0}), position_, integers({0})});
        }
    }

    TensorIndex rotated(const std::string& name, TensorIndex heads) {
        const auto half = [&](const char* which, std::int32_t first) {
            return op(
                name + which, OpCode::SLICE,
                {heads, integers({0, 0, 0, first}), integers({1, tokens_, recipe_.heads, headLength_ / 2})});
        };
        const TensorIndex high = op(name + "_minus", OpCode::NEG, {half("_high", headLength_ / 2)});
        const TensorIndex swapped =
            op(name + "_swapped", OpCode::CONCATENATION, {high, half("_low", 0)}, {.axis = 3});
        return op(name + "_turned", OpCode::ADD,
                  {op(name + "_along", OpCode::MUL, {heads, cosines_}),
                   op(name + "_across", OpCode::MUL, {swapped, sines_})});
    }

    TensorIndex cached(const std::string& name, TensorIndex rows) {
        const bool appends = recipe_.form == DecoderRecipe::Appended;
        const TensorIndex cache = named(
            name, builder.input({1, recipe_.heads, recipe_.context - (appends ? tokens_ : 0), headLength_}));
        const TensorIndex added = turn(name + "_new", rows);
        const TensorIndex whole =
            appends ? op(name + "_out", OpCode::CONCATENATION, {cache, added}, {.axis = 2})
                    : op(name + "_out", OpCode::DYNAMIC_UPDATE_SLICE, {cache, added, start_});
        builder.output(whole);
        return whole;
    }

    TensorIndex attention(TensorIndex from) {
        std::array<TensorIndex, 4> matrices;
        std::ranges::generate(matrices, [&] { return weights(recipe_.width, recipe_.width); });
        if (isFused_) {
            const Shape cache{1, recipe_.context, recipe_.heads, headLength_};
            return op(
                "attention", OpCode::ATTENTION,
                {from, matrices[0], matrices[1], matrices[2], matrices[3], cosines_, sines_, mask_,
                 named("keys", builder.input(cache)), named("values", builder.input(cache)), position_});
        }
        const auto headsOf = [&](const std::string& name, TensorIndex matrix) {
            return reshape(name + "_heads", dense(name, from, matrix),
                           {1, tokens_, recipe_.heads, headLength_});
        };
        const TensorIndex queries = turn("queries", rotated("q", headsOf("q", matrices[0])));
        const TensorIndex keys = cached("keys", rotated("k", headsOf("k", matrices[1])));
        const TensorIndex values = cached("values", headsOf("v", matrices[2]));
        return dense("attention", attend(queries, keys, values, mask_), matrices[3]);
    }

    const DecoderRecipe& recipe_;
    std::int32_t tokens_;
    std::int32_t headLength_;
    bool isFused_;
    TensorIndex position_;
    TensorIndex start_;
    TensorIndex mask_;
    TensorIndex cosines_;
    TensorIndex sines_;
};

Signature signatureOf(ModelBuilder& builder, const std::string& name, GraphIndex graph) {
    Signature signature{name, graph};
    for (const TensorIndex input : builder.graph().inputs) {
        signature.inputs[builder[input].name] = input;
    }
    for (const TensorIndex output : builder.graph().outputs) {
        signature.outputs[builder[output].name] = output;
    }
    return signature;
}

}  // namespace

ModelBuilder makeDecoder(const DecoderRecipe& recipe) {
    ModelBuilder builder;
    DecoderMaker(builder, recipe, 1).make();
    if (recipe.promptTokens > 0) {
        const Graph decoding = builder.graph();
        builder.addSignature(signatureOf(builder, "decode", mainGraph));
        const GraphIndex prefill = builder.addGraph();
        DecoderMaker(builder, recipe, recipe.promptTokens).make();
        builder.addSignature(signatureOf(builder, "prefill", prefill));
        // The file holds equal constants once.
        for (Tensor& tensor : builder.graph().tensors) {
            const auto twin = std::ranges::find_if(decoding.tensors, [&](const Tensor& other) {
                return std::ranges::equal(other.data, tensor.data);
            });
            tensor.data = twin != decoding.tensors.end() ? twin->data : tensor.data;
        }
    }
    return builder;
}

ModelBuilder makeEncoder(std::int32_t tokens, std::int32_t width, std::int32_t classes) {
    constexpr std::int32_t heads = 2;
    ModelBuilder builder;
    TransformerParts parts(builder);
    TensorIndex x = parts.dense("embedding", parts.named("input", builder.input({1, tokens, width})),
                                parts.weights(width, width));

    const TensorIndex mean = parts.meanOfRow("mean", x);
    const TensorIndex variance =
        parts.meanOfRow("variance", parts.op("squares", OpCode::SQUARED_DIFFERENCE, {x, mean}));
    const TensorIndex factor =
        parts.op("factor", OpCode::RSQRT, {parts.op("spread", OpCode::ADD, {variance, parts.number(1e-3F)})});
    const TensorIndex scale = parts.op("scale", OpCode::MUL, {factor, parts.uniform({width}, 1, 0.2F)});
    const TensorIndex shift =
        parts.op("shift", OpCode::SUB,
                 {parts.uniform({width}, 0, 0.1F), parts.op("scaled_mean", OpCode::MUL, {mean, scale})});
    const TensorIndex normed =
        parts.op("norm1", OpCode::ADD, {parts.op("stretched", OpCode::MUL, {x, scale}), shift});

    std::vector<TensorIndex> sides;
    for (const std::string name : {"queries", "keys", "values"}) {
        const TensorIndex flat = parts.dense(name + "_flat", normed, parts.weights(width, width));
        sides.push_back(
            parts.turn(name, parts.reshape(name + "_heads", flat, {1, tokens, heads, width / heads})));
    }
    x = parts.op("sum1", OpCode::ADD, {x, parts.attend(sides[0], sides[1], sides[2], {})});
    const TensorIndex second = parts.rmsNorm("norm2", x, true);
    const TensorIndex wide =
        parts.op("gelu", OpCode::GELU, {parts.dense("up", second, parts.weights(2 * width, width))});
    x = parts.op("sum2", OpCode::ADD, {x, parts.dense("down", wide, parts.weights(width, 2 * width))});
    const TensorIndex pooled = parts.op("pooled", OpCode::MEAN, {x, parts.integers({1})});
    builder.output(
        parts.op("classes", OpCode::SOFTMAX, {parts.dense("logits", pooled, parts.weights(classes, width))}));
    return builder;
}

}  // namespace arenascope
