#include "tests/support/custom_models.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

#include "core/execution/execution.h"
#include "core/planning/search/plan_model.h"

namespace arenascope::testing {
namespace {

/// Uses only the generator's own numbers, which the standard fixes, and one call in each statement or braced
/// list.
class CustomModelMaker {
public:
    using enum ElementType;
    using Options = std::map<std::string, double>;
    using Outputs = std::vector<std::pair<Shape, ElementType>>;

    explicit CustomModelMaker(unsigned seed) : seed_(seed), random_(seed) {}

    ModelBuilder model;

    void window() {
        const std::int32_t length = pick(1, 40);
        const std::vector inputs{model.input({2, length}, Int16), constant({length}, Int16, -4096, 4096)};
        add("SignalWindow", inputs, {{{2, length}, Int16}}, {{"shift", pick(8, 14)}});
    }

    void autoScale() { add("SignalFftAutoScale", {model.input({7}, Int16)}, {{{7}, Int16}, {{}, Int32}}); }

    void fft(bool inverse) {
        const ElementType type = seed_ % 2 == 0 ? Int16 : Int32;
        const std::int32_t length = std::array{4, 6, 10, 16, 64, 120, 400, 512}[seed_ / 2 % 8];
        const Shape samples{2, inverse ? length : length - 1};
        const Shape spectrum{2, length + 2};
        add(inverse ? "SignalIrfft" : "SignalRfft", {model.input(inverse ? spectrum : samples, type)},
            {{inverse ? samples : spectrum, type}}, {{"T", static_cast<int>(type)}, {"fft_length", length}});
    }

    void energy() {
        add("SignalEnergy", {model.input({34}, Int16)}, {{{17}, UInt32}},
            {{"start_index", 0}, {"end_index", 17}});
    }

    void filterBank() {
        add("SignalFilterBank",
            {model.input({32}, UInt32), constant({24}, Int16, -9, 4096), constant({24}, Int16, -9, 4096),
             constant({6}, Int16, 0, 24), constant({6}, Int16, 0, 16), constant({6}, Int16, 0, 8)},
            {{{5}, UInt64}}, {{"num_channels", 5}});
    }

    void squareRoot() {
        add("SignalFilterBankSquareRoot", {model.input({64}, UInt64), constant({}, Int32, 0, 3)},
            {{{64}, UInt32}});
    }

    void logarithm() {
        add("SignalFilterBankLog", {model.input({64}, UInt32)}, {{{64}, Int16}},
            {{"input_correction_bits", pick(0, 3)}, {"output_scale", pick(1, 1600)}});
    }

    void subtraction() {
        add("SignalFilterBankSpectralSubtraction", {model.input({9}, UInt32)}, {{{9}, UInt32}, {{9}, UInt32}},
            {{"alternate_one_minus_smoothing", 15401},
             {"alternate_smoothing", 983},
             {"clamping", seed_ % 2},
             {"min_signal_remaining", 819},
             {"num_channels", 9},
             {"one_minus_smoothing", 15975},
             {"smoothing", 409},
             {"smoothing_bits", pick(0, 10)},
             {"spectral_subtraction_bits", 14}});
    }

    void pcan() {
        const std::vector inputs{model.input({64}, UInt32), model.input({64}, UInt32),
                                 constant({125}, Int16, -3000, 3000)};
        add("SignalPCAN", inputs, {{{64}, UInt32}}, {{"snr_shift", pick(4, 12)}});
    }

    void delay() {
        add("SignalDelay", {model.input({2, 5}, Int16)}, {{{2, 5}, Int16}}, {{"delay_length", pick(0, 27)}});
    }

    void framer() {
        const std::int32_t size = pick(3, 14);
        add("SignalFramer", {model.input({2, 6}, Int16)}, {{{2, 2, size}, Int16}, {{}, Bool}},
            {{"frame_size", size}, {"frame_step", 3}, {"prefill", seed_ % 2}});
    }

    void stacker() {
        const std::int32_t left = pick(1, 7);
        const std::int32_t right = pick(0, 3);
        // With this step, the last run gives a whole stack.
        const std::int32_t step = right % 2 == 1 ? 2 : 1;
        add("SignalStacker", {model.input({4}, Int16)}, {{{4 * (left + right + 1)}, Int16}, {{}, Bool}},
            {{"num_channels", 4},
             {"stacker_left_context", left},
             {"stacker_right_context", right},
             {"stacker_step", step}});
    }

    void overlapAdd() {
        const ElementType type = seed_ % 2 == 0 ? Int16 : Float32;
        const std::int32_t step = pick(1, 7);
        add("SignalOverlapAdd", {model.input({2, 3, 7}, type)}, {{{2, 3 * step}, type}},
            {{"T", static_cast<int>(type)}, {"frame_step", step}});
    }

    void detection() {
        constexpr std::int32_t boxes = 60;
        std::vector<float> anchors(std::size_t{boxes} * 4);
        std::ranges::generate(anchors, [&] { return static_cast<float>(pick(8, 40)) / 64; });
        add("TFLite_Detection_PostProcess",
            {model.input({1, boxes, 4}), model.input({1, boxes, 4}), model.floats({boxes, 4}, anchors)},
            {{{1, 5, 4}, Float32}, {{1, 5}, Float32}, {{1, 5}, Float32}, {{1}, Float32}},
            {{"max_detections", 5},
             {"max_classes_per_detection", 1},
             {"detections_per_class", pick(2, 5)},
             {"use_regular_nms", seed_ % 2},
             {"nms_score_threshold", 0.125},
             {"nms_iou_threshold", 0.375},
             {"num_classes", pick(3, 4)},
             {"y_scale", 10},
             {"x_scale", 10},
             {"h_scale", 5},
             {"w_scale", 5}});
    }

    void lookupTable() {
        const std::int32_t bits = pick(1, 7);
        decode({0, 1, 0, 0, 1, bits, 1 << bits}, integers(2 * 6 << bits, 0, 255));
    }

    void pruning() { decode({2, 1, 0, 0, 1}, integers(2 * 36, 0, 255)); }

    /// The codes are 0, 10, 110, 1110 and 1111, in two tables of four entries.
    void huffman() {
        const std::int32_t width = seed_ % 2 == 0 ? 2 : 4;
        const std::vector<std::int32_t> symbols = integers(5, 0, 255);
        std::vector<std::int32_t> tables;
        const auto entry = [&](std::uint32_t isSymbol, std::uint32_t count, std::uint32_t value) {
            const std::uint32_t stored = (isSymbol << 4 | count) << (8 * width - 5) | value;
            for (std::int32_t byte = 0; byte < width; ++byte) {
                tables.push_back(static_cast<std::int32_t>(stored >> 8 * byte & 255));
            }
        };
        for (const std::size_t first : {0U, 2U}) {
            entry(1, 1, symbols[first]);
            entry(1, 1, symbols[first]);
            entry(1, 2, symbols[first + 1]);
            first == 0 ? entry(0, 1, 1) : entry(1, 2, symbols[4]);
        }
        decode({1, 1, 0, 0, 1, 1 << 4 | width / 4}, tables);
    }

    void metadata() {
        const std::vector<std::byte> packed = customInput({.type = UInt8, .shape = {9}}, seed_);
        const std::vector<std::byte> values = customInput({.shape = {8}}, seed_);
        const TensorIndex input = model.input({1, 6});
        model.output(
            model.apply(OpCode::FULLY_CONNECTED,
                        {input, model.compressedConstant({4, 6}, Float32, packed, {values, 3}), {}}));
    }

    void lstm() {
        const bool wide = seed_ % 2 == 1;
        const ElementType type = wide ? Int16 : Int8;
        const Quantization hidden{{wide ? 0x1p-15F : 0.0079F}, {wide ? 0 : pick(-5, 5)}};
        const bool timeMajor = seed_ % 3 == 0;
        std::vector<TensorIndex> inputs(24);
        inputs[0] = model.input({3, 3, 5}, type, {{wide ? 0.00013F : 0.031F}, {wide ? 0 : pick(-20, 20)}});
        for (std::size_t slot = 1; slot <= 8; ++slot) {
            inputs[slot] = constant({6, slot <= 4 ? 5 : 6}, Int8, -127, 127);
            model[inputs[slot]].quantization = {{static_cast<float>(pick(20, 90)) / 10000}, {0}};
        }
        for (std::size_t slot = 12; slot <= 15; ++slot) {
            inputs[slot] = constant({6}, wide ? Int64 : Int32, -3000, 3000);
        }
        inputs[18] = model.tensor({3, 6}, type, hidden);
        inputs[19] = model.tensor({3, 6}, Int16, {{std::ldexp(1.0F, -pick(9, 14))}, {0}});
        model[inputs[18]].variable = model[inputs[19]].variable = true;
        const TensorIndex output = model.tensor({3, 3, 6}, type, hidden);
        model.add({OpCode::UNIDIRECTIONAL_SEQUENCE_LSTM,
                   inputs,
                   {output},
                   {.activation = Activation::Tanh,
                    .cellClip = static_cast<float>(pick(0, 2)),
                    .timeMajor = timeMajor}});
        model.output(output);
    }

private:
    std::int32_t pick(std::int32_t least, std::int32_t most) {
        return least + static_cast<std::int32_t>(random_() % (most - least + 1));
    }

    std::vector<std::int32_t> integers(std::int64_t count, std::int32_t least, std::int32_t most) {
        std::vector<std::int32_t> values(count);
        std::ranges::generate(values, [&] { return pick(least, most); });
        return values;
    }

    TensorIndex constantOf(const Shape& shape, ElementType type, const std::vector<std::int32_t>& values) {
        return model.constant(shape, type,
                              arrayOf(type, shape, std::vector<double>(values.begin(), values.end())).data);
    }

    TensorIndex constant(const Shape& shape, ElementType type, std::int32_t least, std::int32_t most) {
        return constantOf(shape, type, integers(elementCount(shape), least, most));
    }

    void add(const std::string& name, const std::vector<TensorIndex>& inputs, const Outputs& outputs,
             const Options& options = {}) {
        for (const auto& [shape, type] : outputs) {
            model.output(model.tensor(shape, type));
        }
        model.addCustom(name, inputs, model.graph().outputs, options);
    }

    void decode(std::vector<std::int32_t> ancillary, const std::vector<std::int32_t>& tables) {
        ancillary.resize(16);
        ancillary.insert(ancillary.end(), tables.begin(), tables.end());
        const bool wide = seed_ % 2 == 1;
        add("TFLM_DECODE",
            {constant({40}, UInt8, 0, 255),
             constantOf({static_cast<std::int32_t>(ancillary.size())}, UInt8, ancillary)},
            {{{6, 6}, wide ? Int16 : Int8}});
        const std::size_t channels = seed_ % 3 == 0 ? 1 : 6;
        const std::vector<std::int32_t> zeros =
            integers(static_cast<std::int64_t>(channels), 0, wide ? 0 : 9);
        model[model.graph().outputs[0]].quantization = {
            std::vector(channels, 0.5F), {zeros.begin(), zeros.end()}, seed_ % 3 == 2 ? 1 : 0};
    }

    unsigned seed_;
    std::mt19937 random_;
};

const std::map<std::string, std::function<void(CustomModelMaker&)>>& customMakers() {
    using Maker = CustomModelMaker;
    static const std::map<std::string, std::function<void(Maker&)>> makers{
        {"auto-scale", &Maker::autoScale},
        {"delay", &Maker::delay},
        {"detection", &Maker::detection},
        {"energy", &Maker::energy},
        {"fft", [](Maker& maker) { maker.fft(false); }},
        {"filter-bank", &Maker::filterBank},
        {"framer", &Maker::framer},
        {"huffman", &Maker::huffman},
        {"inverse-fft", [](Maker& maker) { maker.fft(true); }},
        {"logarithm", &Maker::logarithm},
        {"lookup-table", &Maker::lookupTable},
        {"lstm", &Maker::lstm},
        {"metadata", &Maker::metadata},
        {"overlap-add", &Maker::overlapAdd},
        {"pcan", &Maker::pcan},
        {"pruning", &Maker::pruning},
        {"square-root", &Maker::squareRoot},
        {"stacker", &Maker::stacker},
        {"subtraction", &Maker::subtraction},
        {"window", &Maker::window}};
    return makers;
}

}  // namespace

std::vector<std::string> customModelKinds() {
    std::vector<std::string> kinds;
    for (const auto& [kind, make] : customMakers()) {
        kinds.push_back(kind);
    }
    return kinds;
}

ModelBuilder customModel(const std::string& kind, unsigned seed) {
    CustomModelMaker maker(seed);
    customMakers().at(kind)(maker);
    return std::move(maker.model);
}

std::vector<std::byte> customInput(const Tensor& tensor, unsigned seed) {
    std::mt19937_64 random(seed);
    const int bits = bitsOf(tensor.type);
    const bool isUnsigned = tensor.type == ElementType::UInt32 || tensor.type == ElementType::UInt64;
    const int quietBits = bits == 8 ? 0 : static_cast<int>(random() % 4);
    std::vector<std::byte> bytes;
    for (std::int64_t index = 0; index < tensor.elements(); ++index) {
        // Energies have all magnitudes. Floats are coarse, so that some scores tie.
        std::uint64_t value = random() >> (64 - bits);
        if (tensor.type == ElementType::Float32) {
            value = std::bit_cast<std::uint32_t>(static_cast<float>(value % 64) / 32 - 1);
        } else if (isUnsigned) {
            value >>= random() % bits;
        } else {
            value = static_cast<std::int64_t>(value << (64 - bits)) >> (64 - bits + quietBits);
        }
        const ConstData stored = std::as_bytes(std::span(&value, 1)).first(bits / 8);
        bytes.insert(bytes.end(), stored.begin(), stored.end());
    }
    return bytes;
}

std::string customResults(const ModelPtr& model, unsigned seed) {
    const Graph& graph = model->graphs[mainGraph];
    Execution execution(planModel(model, {}), {.check = true});
    for (unsigned run = 0; run < customRuns; ++run) {
        for (unsigned input = 0; input < graph.inputs.size(); ++input) {
            execution.setInput(input, customInput(execution.inputTensor(input), seed + 10 * run + input));
        }
        execution.run();
    }
    std::string results;
    for (std::size_t output = 0; output < graph.outputs.size(); ++output) {
        results += asText(execution.output(output).data);
    }
    return results;
}

}  // namespace arenascope::testing
