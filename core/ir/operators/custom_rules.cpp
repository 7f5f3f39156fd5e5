#include "core/ir/operators/custom_rules.h"

#include "core/ir/custom_options.h"
#include "core/ir/operators/operand_checks.h"
#include "core/ir/operators/result_shapes.h"
#include "core/ir/operators/rule_table.h"

namespace arenascope {
namespace {

using TypeList = std::initializer_list<ElementType>;

void requireOperandTypes(const Operands& operands, TypeList inputs, TypeList outputs) {
    requireCounts(operands, inputs.size(), inputs.size(), outputs.size());
    for (std::size_t slot = 0; const ElementType type : inputs) {
        requireType(operands.input(slot), fmt::format("input {}", slot), {type});
        ++slot;
    }
    for (std::size_t slot = 0; const ElementType type : outputs) {
        requireType(operands.output(slot), fmt::format("output {}", slot), {type});
        ++slot;
    }
}

void checkOneSignal(const Operands& operands) {
    requireCounts(operands, 1, 1);
    requireTypeKept(operands);
}

/// The length of the last dimension, along which all signal operators work.
std::int32_t signalLength(const Tensor& signal) {
    require(signal.rank() > 0 && signal.shape.back() > 0, "its input is {}, which holds no signal",
            signal.description());
    return signal.shape.back();
}

Shape withSignalLength(Shape shape, std::int64_t length) {
    require(std::in_range<std::int32_t>(length), "its output would have {} values in a row", length);
    shape.back() = static_cast<std::int32_t>(length);
    return shape;
}

/// A spectrum holds a real and an imaginary part for each frequency from 0 to half the sample rate.
std::int64_t spectrumLength(std::int64_t fftLength) {
    return (fftLength / 2 + 1) * 2;
}

std::vector<Shape> fftShapes(const Operands& operands) {
    const std::int32_t length =
        CustomOptions(*operands.op).integer("fft_length", signalLength(operands.input()));
    return {withSignalLength(operands.input().shape, spectrumLength(length))};
}

std::vector<Shape> inverseFftShapes(const Operands& operands) {
    const std::int32_t length = CustomOptions(*operands.op).integer("fft_length", 1);
    require(signalLength(operands.input()) == spectrumLength(length),
            "a spectrum of {} samples has {} values, but its input is {}", length, spectrumLength(length),
            operands.input().description());
    return {withSignalLength(operands.input().shape, length)};
}

std::vector<Shape> framerShapes(const Operands& operands) {
    const CustomOptions options(*operands.op);
    const std::int32_t samples = signalLength(operands.input());
    const std::int32_t step = options.integer("frame_step", 1);
    require(samples % step == 0, "its {} samples are no multiple of the frame step, {}", samples, step);
    Shape shape = withSignalLength(operands.input().shape, samples / step);
    shape.push_back(options.integer("frame_size", 1));
    return {shape, {}};
}

std::vector<Shape> overlapAddShapes(const Operands& operands) {
    const Tensor& frames = operands.input();
    require(frames.rank() >= 2, "its input is {}, but must be a list of frames", frames.description());
    const std::int64_t step = CustomOptions(*operands.op).integer("frame_step", 1, signalLength(frames));
    const Shape outer(frames.shape.begin(), frames.shape.end() - 1);
    return {withSignalLength(outer, outer.back() * step)};
}

std::vector<Shape> stackerShapes(const Operands& operands) {
    const CustomOptions options(*operands.op);
    const std::int64_t channels = options.integer("num_channels", 1);
    requireElements(operands.input(), "the input", channels);
    const std::int64_t frames =
        std::int64_t{1} + options.integer("stacker_left_context") + options.integer("stacker_right_context");
    return {withSignalLength({1}, channels * frames), {}};
}

std::vector<Shape> energyShapes(const Operands& operands) {
    const bool declared = !hasPlaceholderShape(operands.output());
    return {declared ? operands.output().shape : Shape{signalLength(operands.input()) / 2}};
}

std::vector<Shape> filterBankShapes(const Operands& operands) {
    return {Shape{CustomOptions(*operands.op).integer("num_channels", 1)}};
}

std::vector<Shape> inputShapeAndScalar(const Operands& operands) {
    return {operands.input().shape, {}};
}

std::vector<Shape> inputShapeTwice(const Operands& operands) {
    return {operands.input().shape, operands.input().shape};
}

void checkDetection(const Operands& operands) {
    requireCounts(operands, 3, 3, 4);
    for (std::size_t slot = 0; slot < operands.outputs.size(); ++slot) {
        requireType(operands.output(slot), fmt::format("output {}", slot), {ElementType::Float32});
    }
}

/// Converters leave these shapes empty, or fill them in for TFLite Micro, which takes any that are long
/// enough.
std::vector<Shape> detectionShapes(const Operands& operands) {
    requireRank(operands.input(0), "the boxes", 3);
    requireRank(operands.input(1), "the scores", 3);
    requireRank(operands.input(2), "the anchors", 2);
    if (!hasPlaceholderShape(operands.output())) {
        return declaredShapes(operands);
    }
    const CustomOptions options(*operands.op);
    const std::int32_t detections = options.integer("max_detections", 1);
    const std::int32_t rows =
        detections * options.integer("max_classes_per_detection", 1, INT32_MAX / detections);
    return {{1, rows, 4}, {1, rows}, {1, rows}, {1}};
}

void checkDecode(const Operands& operands) {
    const std::size_t outputs = std::max<std::size_t>(operands.outputs.size(), 1);
    requireCounts(operands, 2 * outputs, 2 * outputs, outputs);
}

}  // namespace

const std::map<std::string_view, OperatorRule>& customRules() {
    using enum ElementType;
    using O = const Operands&;
    // clang-format off
    static const std::map<std::string_view, OperatorRule> rules{
        {custom::decode, {declaredShapes, checkDecode}},
        {custom::detection, {detectionShapes, checkDetection}},
        {custom::fft, {fftShapes, checkOneSignal}},
        {custom::inverseFft, {inverseFftShapes, checkOneSignal}},
        {custom::overlapAdd, {overlapAddShapes, checkOneSignal}},
        {custom::delay, {shapeOfInput, [](O o) { requireOperandTypes(o, {Int16}, {Int16}); }}},
        {custom::framer, {framerShapes, [](O o) { requireOperandTypes(o, {Int16}, {Int16, Bool}); }}},
        {custom::stacker, {stackerShapes, [](O o) { requireOperandTypes(o, {Int16}, {Int16, Bool}); }}},
        {custom::window, {shapeOfInput, [](O o) { requireOperandTypes(o, {Int16, Int16}, {Int16}); }}},
        {custom::fftAutoScale, {inputShapeAndScalar, [](O o) { requireOperandTypes(o, {Int16}, {Int16, Int32}); }}},
        {custom::energy, {energyShapes, [](O o) { requireOperandTypes(o, {Int16}, {UInt32}); }}},
        {custom::filterBank, {filterBankShapes, [](O o) {
            requireOperandTypes(o, {UInt32, Int16, Int16, Int16, Int16, Int16}, {UInt64}); }}},
        {custom::filterBankSquareRoot, {shapeOfInput, [](O o) { requireOperandTypes(o, {UInt64, Int32}, {UInt32}); }}},
        {custom::filterBankLog, {shapeOfInput, [](O o) { requireOperandTypes(o, {UInt32}, {Int16}); }}},
        {custom::spectralSubtraction, {inputShapeTwice, [](O o) { requireOperandTypes(o, {UInt32}, {UInt32, UInt32}); }}},
        {custom::pcan, {shapeOfInput, [](O o) { requireOperandTypes(o, {UInt32, UInt32, Int16}, {UInt32}); }}},
    };
    // clang-format on
    return rules;
}

const OperatorRule* ruleFor(const Operator& op) {
    if (op.code != OpCode::CUSTOM) {
        return ruleFor(op.code);
    }
    const auto found = customRules().find(op.customName);
    return found == customRules().end() ? nullptr : &found->second;
}

}  // namespace arenascope
