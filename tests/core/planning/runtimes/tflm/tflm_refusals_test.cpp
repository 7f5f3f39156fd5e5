#include "core/planning/search/plan_model.h"
#include "tests/support/dense_models.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

/// Operators like these were run on TFLite Micro 90b983c2b, on the host and on an emulated Cortex-M4.
class TflmRefusalsTest : public QObject {
    Q_OBJECT

    using enum ElementType;

    static QString findingsOn(Cpu cpu, const ModelBuilder& model, FindingKind kind = FindingKind::Refused) {
        return findingsText(*planModel(model.build(ModelFormat::Tflite), {.device = {.cpu = cpu}}), kind);
    }

    static Quantization scaled(float scale, std::int64_t zeroPoint = 0) { return {{scale}, {zeroPoint}}; }

    static TensorIndex int8Weights(ModelBuilder& model, const Shape& shape, std::size_t scales = 1) {
        const std::vector<std::byte> zeros(static_cast<std::size_t>(elementCount(shape)));
        return model.constant(shape, Int8, zeros,
                              {std::vector<float>(scales, 0.5F), std::vector<std::int64_t>(scales)});
    }

private slots:
    void namesTheOperatorTheTypeAndTheCure() {
        ModelBuilder model;
        model.output(model.apply(OpCode::RELU, {model.input({4}, UInt8, scaled(0.5F))}));
        model.output(model.apply(OpCode::NEG, {model.input({4}, Int32)}));
        model.output(model.apply(OpCode::NEG, {model.input({4})}));
        const QString text = findingsOn(Cpu::Host, model);
        VERIFY_CONTAINS(
            text,
            "operator 0 (RELU) reads uint8, but its kernel takes only float32, int8 or int16 there; "
            "convert with int8 input");
        VERIFY_CONTAINS(text, "operator 1 (NEG) reads int32");
        QVERIFY(!text.contains("more like it"));
    }

    void refusesOptionsAndComputedParameters() {
        ModelBuilder model;
        const TensorIndex input = model.input({2, 2});
        model.output(model.apply(OpCode::CONCATENATION, std::vector(10, input)));
        QCOMPARE(findingsOn(Cpu::Host, model), "");
        model.output(model.apply(OpCode::CONCATENATION, std::vector(11, input)));
        const TensorIndex shape = model.tensor({2}, Int32);
        const TensorIndex filled = model.tensor({2, 2});
        model.add({OpCode::SHAPE, {input}, {shape}});
        model.add({OpCode::FILL, {shape, model.floats({}, {1})}, {filled}});
        model.output(filled);
        VERIFY_CONTAINS(findingsOn(Cpu::Host, model), "more than the 10 inputs");
        VERIFY_CONTAINS(findingsOn(Cpu::Host, model), "(FILL) has a computed input 0");
    }

    void refusesScalesThatAKernelCannotTake() {
        ModelBuilder model;
        const TensorIndex output = model.apply(OpCode::SOFTMAX, {model.input({1, 4}, Int8, scaled(0.5F))});
        model.output(output);
        VERIFY_CONTAINS(findingsOn(Cpu::Host, model), "the scale 1/256 and the zero point -128");
        model[output].quantization = scaled(1.0F / 256, -128);
        QCOMPARE(findingsOn(Cpu::Host, model), "");
    }

    void refusesUnderOneLibraryWhatAnotherRuns() {
        ModelBuilder model;
        model.output(model.apply(OpCode::FULLY_CONNECTED,
                                 {model.input({1, 8}, Int16, scaled(0.5F)), int8Weights(model, {4, 8}, 4)}));
        QCOMPARE(findingsOn(Cpu::Host, model), "");
        VERIFY_CONTAINS(findingsOn(Cpu::CortexM4, model), "int16 input and per-channel weights");
    }

    void onlyWarnsOfAnAssertion() {
        ModelBuilder model;
        model.output(model.apply(OpCode::FULLY_CONNECTED,
                                 {model.input({1, 2, 8}, Int8, scaled(0.5F)), int8Weights(model, {4, 8})},
                                 {.keepDims = true}));
        QCOMPARE(findingsOn(Cpu::Host, model, FindingKind::FailedAssertion), "");
        VERIFY_CONTAINS(findingsOn(Cpu::CortexM4, model, FindingKind::FailedAssertion), "NDEBUG");
        QVERIFY(
            !planModel(model.build(ModelFormat::Tflite), {.device = {.cpu = Cpu::CortexM4}})->hasErrors());
    }

    void reportsResultsThatAreWrongInSilence() {
        ModelBuilder model;
        const std::vector<std::int32_t> reversed{4, 3, 2, 1, 0};
        model.output(model.apply(OpCode::TRANSPOSE, {model.input({2, 2, 2, 2, 2}, Int8, scaled(0.5F)),
                                                     model.integers({5}, reversed)}));
        QCOMPARE(findingsOn(Cpu::Host, model, FindingKind::WrongArithmetic), "");
        VERIFY_CONTAINS(findingsOn(Cpu::CortexM4, model, FindingKind::WrongArithmetic),
                        "more than 4 dimensions");
    }

    void refusesAPlaceholderShapeThatIsNotTheTrueOne() {
        ModelBuilder model;
        const TensorIndex output = model.apply(OpCode::RELU, {model.input({3, 4})});
        model.output(output);
        model[output].signature = {-1, 4};
        QCOMPARE(findingsOn(Cpu::Host, model), "");
        model[output].shape = {1, 4};
        VERIFY_CONTAINS(findingsOn(Cpu::Host, model),
                        "tensor 1 the placeholder [1, 4], where operator 0 (RELU) writes [3, 4]");
    }

    void refusesFlexOperators() {
        ModelBuilder model;
        const TensorIndex output = model.tensor({4});
        model.add({.inputs = {model.input({4})}, .outputs = {output}, .customName = "FlexErf"});
        model.output(output);
        VERIFY_CONTAINS(findingsOn(Cpu::Host, model), "without Flex operators");
    }

    void judgesAnUncalledSubgraphByWhatIsPreparedThere() {
        ModelBuilder model;
        model.output(model.apply(OpCode::RELU, {model.input({4})}));
        model.addGraph();
        model.output(model.apply(OpCode::NEG, {model.input({4}, Int32)}));
        QCOMPARE(findingsOn(Cpu::Host, model), "");
        model.output(model.apply(OpCode::MEAN, {model.input({2, 2}), model.integers({1}, {0})}));
        VERIFY_CONTAINS(findingsOn(Cpu::Host, model), "asks for scratch in a subgraph that nothing calls");
    }
};

const Suite<TflmRefusalsTest> tflmRefusalsTest;

}  // namespace arenascope::testing

#include "tflm_refusals_test.moc"
